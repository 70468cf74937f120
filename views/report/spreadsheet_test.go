package report

import (
	"encoding/csv"
	"slices"
	"strings"
	"testing"
)

func TestCellsStayTextAndInPlaceInASpreadsheet(t *testing.T) {
	for cell, want := range map[string]string{
		"=1+1": "'=1+1", "+A1": "'+A1", "-XX:+Foo": "'-XX:+Foo", "@12 get": "'@12 get", "-1+A1": "'-1+A1", "-1\n=A1": "'-1\n=A1",
		"  =A1": "'  =A1", "\u00a0=A1": "'\u00a0=A1", "\n=A1": "'\n=A1", "\tx": "'\tx", "\rx": "'\rx", "＝A1": "'＝A1",
		"-3": "-3", "+1,200": "+1,200", "-0.5%": "-0.5%", "17": "17", "": "", "a=b": "a=b", "  get": "  get",
		"a\t=b": "a\t=b", "a,=b": "a,=b", "a\n=b": "a\n=b", `"=A1`: `"=A1`,
	} {
		for _, separator := range "\t," {
			reader := csv.NewReader(strings.NewReader(SpreadsheetLine([]string{"first", cell, "last"}, string(separator))))
			reader.Comma = separator
			if rows, err := reader.ReadAll(); err != nil || len(rows) != 1 || !slices.Equal(rows[0], []string{"first", want, "last"}) {
				t.Errorf("%q is read as %q, %v", cell, rows, err)
			}
		}
	}
}
