package cli_test

import (
	"encoding/xml"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/testdata/fixture"
)

// wantWholeExport fails if an SVG shows a shortened text, and returns all that it shows.
func wantWholeExport(t *testing.T, data []byte) string {
	t.Helper()
	var svg struct {
		Texts []string `xml:"g>g>text"`
	}
	if err := xml.Unmarshal(data, &svg); err != nil || len(svg.Texts) == 0 {
		t.Fatalf("no text in the SVG (%v)", err)
	}
	for _, text := range svg.Texts {
		if strings.Contains(text, "…") && text != "called from…" {
			t.Errorf("shortened: %s", text)
		}
	}
	return strings.Join(svg.Texts, "")
}

func TestEveryPictureIsWholeAndStatesItsJVM(t *testing.T) {
	t.Chdir(fixture.Path(".."))
	for name, command := range goldenPictures {
		t.Run(name, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), "a.svg")
			run(t, "", append(strings.Fields(command), "-o", path)...)
			data, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			sides := 1
			if strings.HasPrefix(command, "diff") || strings.HasPrefix(command, "code compare") {
				sides = 2
			}
			if text := wantWholeExport(t, data); strings.Count(text, "Flags: ") != sides || strings.Count(text, "JDK ") < sides {
				t.Errorf("want the JDK and flags of %d JVMs in %s", sides, text)
			}
		})
	}
}
