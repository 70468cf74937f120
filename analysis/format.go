package analysis

// Format names a kind of file. The values appear in JSON.
type Format string

// The formats.
const (
	FormatUnknown        Format = "unknown"
	FormatFolder         Format = "folder"
	FormatLogCompilation Format = "logcompilation"
	FormatJITText        Format = "jit-text"
	FormatAOTMap         Format = "aot-map"
	FormatAOTLog         Format = "aot-log"
	FormatGraphXML       Format = "igv-xml"
	FormatGraphText      Format = "ideal-text"
	FormatListing        Format = "listing"
	// FormatClasses is a class file, or an archive or folder that has some. FormatSources has only sources.
	FormatClasses Format = "classes"
	FormatSources Format = "sources"
	// FormatJFR and FormatBGV are recognized, and not read.
	FormatJFR Format = "jfr"
	FormatBGV Format = "bgv"
)

var formatTitles = map[Format]string{
	FormatUnknown:        "Unknown",
	FormatFolder:         "Folder",
	FormatLogCompilation: "LogCompilation XML",
	FormatJITText:        "Compilation and inlining text",
	FormatAOTMap:         "AOT cache map",
	FormatAOTLog:         "AOT and class loading log",
	FormatGraphXML:       "Ideal graph XML",
	FormatGraphText:      "Ideal graph text",
	FormatListing:        "Compiled code",
	FormatClasses:        "Class files",
	FormatSources:        "Source files",
	FormatJFR:            "Flight Recorder recording",
	FormatBGV:            "Graal binary graphs",
}

// Title returns the format's name for people.
func (f Format) Title() string { return formatTitles[f] }
