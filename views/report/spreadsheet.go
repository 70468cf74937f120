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

// SpreadsheetCell puts an apostrophe in front of text that a spreadsheet would take as a formula.
func SpreadsheetCell(text string) string {
	if formula.MatchString(text) && !plainNumber.MatchString(text) {
		return "'" + text
	}
	return text
}

// SpreadsheetLine joins cells with a separator, a tab or a comma, so that a spreadsheet takes each as one cell and none
// as a formula.
func SpreadsheetLine(cells []string, separator string) string {
	fields := make([]string, len(cells))
	for i, text := range cells {
		text = SpreadsheetCell(text)
		if strings.ContainsAny(text, separator+"\t\r\n\"") {
			text = `"` + strings.ReplaceAll(text, `"`, `""`) + `"`
		}
		fields[i] = text
	}
	return strings.Join(fields, separator)
}
