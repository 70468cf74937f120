package report

import (
	"regexp"
	"strings"
)

var (
	// formula matches what a spreadsheet may evaluate. Some skip blanks first, and some take the full-width signs too.
	formula     = regexp.MustCompile(`^[\t\r]|^[\p{Z}\p{C}]*[-=+@－＝＋＠]`)
	plainNumber = regexp.MustCompile(`^ *[-+]?\d+(,\d{3})*(\.\d+)?%?$`)
)

// SpreadsheetLine joins cells with a separator, a tab or a comma, so that a spreadsheet takes each as one cell and none
// as a formula. A cell that looks like one gets an apostrophe in front.
func SpreadsheetLine(cells []string, separator string) string {
	fields := make([]string, len(cells))
	for i, text := range cells {
		if formula.MatchString(text) && !plainNumber.MatchString(text) {
			text = "'" + text
		}
		if strings.ContainsAny(text, separator+"\t\r\n\"") {
			text = `"` + strings.ReplaceAll(text, `"`, `""`) + `"`
		}
		fields[i] = text
	}
	return strings.Join(fields, separator)
}
