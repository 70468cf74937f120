package analysis

import "github.com/hotlens/hotlens/analysis/internal/formats"

// Format names a kind of file. The values appear in JSON.
type Format string

// The formats. A later release may return others.
const (
	FormatUnknown        Format = "unknown"
	FormatFolder         Format = "folder"
	FormatArchive        Format = "archive"
	FormatLogCompilation Format = "logcompilation"
	FormatJITText        Format = "jit-text"
	FormatAOTMap         Format = "aot-map"
	FormatAOTLog         Format = "aot-log"
	FormatGraphXML       Format = "igv-xml"
	FormatGraphText      Format = "ideal-text"
	FormatListing        Format = "listing"
	FormatCrash          Format = "hs-err"
	FormatCodeList       Format = "codelist"
	FormatJFR            Format = "jfr"
	FormatCollapsed      Format = "collapsed"
	// FormatClasses is a class file, or an archive or folder that has some. FormatSources has only sources.
	FormatClasses Format = "classes"
	FormatSources Format = "sources"
	// FormatBGV is the graphs that Graal dumps.
	FormatBGV Format = "bgv"
)

// Title returns the format's name for people.
func (f Format) Title() string { return formats.Named(string(f)).Title }
