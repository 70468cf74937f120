package aot

import "github.com/hotlens/hotlens/analysis/source"

// Rejection is a JVM's refusal of its AOT cache or CDS archive.
type Rejection struct {
	// Messages holds what the JVM said, the most telling first. It is never empty.
	Messages []Message
	// Explained is set if the first message gives a reason, and doesn't just say that the cache is not used.
	Explained bool
	// OfDefault is set if the JVM had tried no file but the JDK's default archive.
	OfDefault bool
}

// Message is a line in the JVM's own words.
type Message struct {
	Text string
	At   source.Pos
}
