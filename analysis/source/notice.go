package source

// Severity says how much a Notice takes away from the result.
type Severity uint8

// The severities, mildest first.
const (
	Info    Severity = iota // nothing is missing
	Warning                 // part of the input is missing or was not understood
	Error                   // nothing could be read
)

func (s Severity) String() string { return [...]string{"note", "warning", "error"}[s] }

// Notice is something about an input that the user should know.
type Notice struct {
	Severity Severity
	// Text says what happened and what to do about it, in whole sentences. It does not name the file.
	Text string
	// Evidence holds the lines concerned, or the first MaxEvidence of them.
	Evidence []Pos
}

// MaxEvidence is the most lines that one Notice points to.
const MaxEvidence = 200
