package aotcache

import "github.com/hotlens/hotlens/views/report"

// How to write the logs that the view reads.
var (
	howToMap = []report.Block{
		report.Heading("Assets and links, while the cache is assembled (JDK 25+)"),
		report.Command("-Xlog:aot+map=trace,aot+map+oops=trace:file=aot.map:none:filesize=0 -Xlog:aot+resolve=trace:file=resolve.log:none:filesize=0"),
		report.Note("With -XX:AOTCacheOutput, put these in JDK_AOT_VM_OPTIONS. Up to JDK 24, write cds for aot."),
		report.Heading("From a cache that exists (JDK 26+)"),
		report.Command("java -XX:AOTCache=app.aot -Xlog:aot+map=trace,aot+map+oops=trace:file=aot.map:none:filesize=0 -cp app.jar -version"),
	}
	howToSkip = []report.Block{
		report.Heading("Why classes are left out: in training and in assembly"),
		report.Command("-Xlog:aot,class+load:file=aot-%p.log"),
	}
	howToLoad = []report.Block{
		report.Heading("What missed the cache: in a production run"),
		report.Command("-XX:AOTCache=app.aot -Xlog:class+load,aot,cds:file=production.log:uptime,level,pid,tags"),
		report.Note("Up to JDK 24, leave out the tag aot. A CDS archive takes -XX:SharedArchiveFile."),
	}
)
