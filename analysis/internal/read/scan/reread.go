package scan

import "context"

// Span holds the lines that start in [From, To).
type Span struct{ From, To int64 }

// Reread gives visit the console lines of some spans again, as a reader first got them: decoded if they are
// escaped, and without the -Xlog messages that landed among them. The text is valid only during the call.
func (t *Text) Reread(ctx context.Context, spans []Span, escaped bool, visit func(text []byte, offset int64)) error {
	var decoded []byte
	for _, span := range spans {
		lines := t.Lines(ctx, span.From, span.To)
		for lines.Scan() {
			switch line := lines.Line(); {
			case len(line.Tags) > 0:
			case escaped:
				decoded = AppendConsoleText(decoded[:0], line.Text)
				visit(decoded, line.Offset)
			default:
				visit(line.Text, line.Offset)
			}
		}
		if err := lines.Err(); err != nil {
			return err
		}
	}
	return nil
}
