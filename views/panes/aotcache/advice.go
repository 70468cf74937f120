package aotcache

import (
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/widgets"
)

// How to write the logs that the view reads.
var (
	howToMap = []widgets.Block{
		widgets.Heading("Assets and links, while the cache is assembled (JDK 25+)"),
		widgets.Command("-Xlog:aot+map=trace,aot+map+oops=trace:file=aot.map:none:filesize=0 -Xlog:aot+resolve=trace:file=resolve.log:none:filesize=0"),
		widgets.Prose("With -XX:AOTCacheOutput, put these in JDK_AOT_VM_OPTIONS. Up to JDK 24, write cds for aot.").Toned(diagram.Routine),
		widgets.Heading("From a cache that exists (JDK 26+)"),
		widgets.Command("java -XX:AOTCache=app.aot -Xlog:aot+map=trace,aot+map+oops=trace:file=aot.map:none:filesize=0 -cp app.jar -version"),
	}
	howToSkip = []widgets.Block{
		widgets.Heading("Why classes are left out: in training and in assembly"),
		widgets.Command("-Xlog:aot:file=aot-%p.log"),
	}
	howToLoad = []widgets.Block{
		widgets.Heading("What missed the cache: in a production run"),
		widgets.Command("-Xlog:class+load:file=load.log"),
	}
)

func lacking(headline string, how []widgets.Block) []widgets.Block {
	return append([]widgets.Block{widgets.Headline(headline), widgets.Prose("Write the log with these flags, and drop it here too.")}, how...)
}
