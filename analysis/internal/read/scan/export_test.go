package scan

// Quoted reports whether the file's lines are taken for a tool's records.
func (t *Text) Quoted() bool { return t.quoting != nil }
