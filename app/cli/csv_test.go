package cli_test

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/testdata/fixture"
)

// readCSV returns each row by its columns' names. The reader refuses a table that is not rectangular.
func readCSV(t *testing.T, r result) []map[string]string {
	t.Helper()
	records, err := csv.NewReader(strings.NewReader(r.stdout)).ReadAll()
	if err != nil || len(records) == 0 {
		t.Fatalf("%v in %+v", err, r)
	}
	header := records[0]
	if len(slices.Compact(slices.Sorted(slices.Values(header)))) != len(header) {
		t.Errorf("a column comes twice in %q", header)
	}
	var rows []map[string]string
	for _, record := range records[1:] {
		row := map[string]string{}
		for i, name := range header {
			row[name] = record[i]
		}
		rows = append(rows, row)
	}
	return rows
}

func TestCSVIsOneTableWithTheSameExitStatus(t *testing.T) {
	t.Chdir(fixture.Path(".."))
	for name, command := range goldenCommands {
		t.Run(name, func(t *testing.T) {
			asCSV, asText := run(t, "", strings.Fields(command+" --csv")...), run(t, "", strings.Fields(command)...)
			if readCSV(t, asCSV); asCSV.status != asText.status {
				t.Errorf("the status is %d, and %d with text", asCSV.status, asText.status)
			}
		})
	}
}

func TestCSVHasEveryCallThatTheSummaryCounts(t *testing.T) {
	t.Chdir(fixture.Path(".."))
	var summary struct{ Counts struct{ CallSites int } }
	if err := json.Unmarshal([]byte(run(t, "", "summary", demoLog, "--json").stdout), &summary); err != nil {
		t.Fatal(err)
	}
	want := summary.Counts.CallSites
	if got := len(readCSV(t, run(t, "", "inline", demoLog, "--csv"))); got != want || want == 0 {
		t.Errorf("%d rows for %d calls", got, want)
	}
	if got := readCSV(t, run(t, "", "summary", demoLog, "--csv"))[0]["counts.callSites"]; got != strconv.Itoa(want) {
		t.Errorf("%d calls are written as %q", want, got)
	}
}

// The JSON of inline is written by hand, apart from the struct that names its columns.
func TestInlinesColumnsAreItsKeys(t *testing.T) {
	t.Chdir(fixture.Path(".."))
	var trees struct{ Compilations []map[string]any }
	if err := json.Unmarshal([]byte(run(t, "", "inline", demoLog, "--json").stdout), &trees); err != nil {
		t.Fatal(err)
	}
	rows := readCSV(t, run(t, "", "inline", demoLog, "--csv"))
	var compare func(tree, parent map[string]any)
	compare = func(tree, parent map[string]any) {
		for _, item := range parent["calls"].([]any) {
			tree["call"] = item
			for column, got := range rows[0] {
				if column == "depth" || column == "caller" || strings.HasPrefix(column, "evidence.") {
					continue // JSON has these in its nesting, and with each decision
				}
				if want := valueAt(t, tree, column); got != want {
					t.Fatalf("%s is %q in %v, and %q in JSON", column, got, rows[0], want)
				}
			}
			rows = rows[1:]
			compare(tree, item.(map[string]any))
		}
	}
	for _, tree := range trees.Compilations {
		compare(tree, tree)
	}
	if len(rows) > 0 {
		t.Errorf("JSON lacks %d calls", len(rows))
	}
}

// valueAt returns as text what some JSON has under keys such as "call.profile.total".
func valueAt(t *testing.T, value any, keys string) string {
	for key := range strings.SplitSeq(keys, ".") {
		var found bool
		if value, found = value.(map[string]any)[key]; !found {
			t.Fatalf("JSON has no %s", keys)
		} else if value == nil {
			return ""
		}
	}
	if number, ok := value.(float64); ok {
		return strconv.FormatFloat(number, 'f', -1, 64)
	}
	return fmt.Sprint(value)
}

func TestCSVKeepsLogTextHarmlessAndUnknownsEmpty(t *testing.T) {
	const log = "     10    1       4       =cmd.A\u202e,\"B::run (5 bytes)\n"
	rows := readCSV(t, run(t, log, "life", "-", "--csv"))
	if len(rows) != 1 || rows[0]["method"] != `'=cmd.A\u202e,"B::run` || rows[0]["trapsFired"] != "" || rows[0]["started"] != "0.01" {
		t.Errorf("got %q", rows)
	}
	if r := run(t, log, "findings", "-", "--csv"); len(readCSV(t, r)) != 0 || !strings.Contains(r.stderr, "the verdict is unknown") {
		t.Errorf("an empty table passes for health: %+v", r)
	}
}

func TestCSVGoesWithNoOtherForm(t *testing.T) {
	for _, command := range []string{"summary - --csv --json", "graph find - --idx 1 --csv --json", "inline - --csv -o a.svg"} {
		if r := run(t, "", strings.Fields(command)...); r.status != 2 || r.stdout != "" || !strings.Contains(r.stderr, "give one of them") {
			t.Errorf("%s: %+v", command, r)
		}
	}
}
