package diagram

import (
	"bytes"
	"encoding/xml"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/goccy/go-graphviz"
)

func TestGraphvizShowsDOTLabelsAsTheyAre(t *testing.T) {
	texts := []string{`say "hi"`, `ends in \`, `\N \G \l \n`, "<init>", "&lt; &#65; &", `"]; x -> y; z [label="`, "a\x00b\x1b[0m\nc", "größe"}
	scene := &Scene{Title: `"\G`, Boxes: []Box{{Lines: []Line{Text("decoration", Plain)}}}}
	var want []string
	for i, text := range texts {
		scene.Boxes = append(scene.Boxes, Box{Key: "shared", Centered: i%2 == 0, Lines: []Line{Text(text, Plain), Text("below", Plain)}})
		scene.Edges = append(scene.Edges, Edge{From: 1, To: i + 1, Arrow: true})
		want = append(want, strings.Map(printable, text)+"|below")
	}
	path := filepath.Join(t.TempDir(), "graph.DOT")
	if _, err := Export(t.Context(), path, scene, Light); err != nil {
		t.Fatal(err)
	}
	var drawing struct {
		Groups []struct {
			Class string   `xml:"class,attr"`
			Texts []string `xml:"text"`
		} `xml:"g>g"`
	}
	if err := xml.Unmarshal(renderDOT(t, path), &drawing); err != nil {
		t.Fatal(err)
	}
	var got []string
	edges := 0
	for _, group := range drawing.Groups {
		switch group.Class {
		case "node":
			got = append(got, strings.Join(group.Texts, "|"))
		case "edge":
			edges++
		}
	}
	if slices.Sort(got); !slices.Equal(got, slices.Sorted(slices.Values(want))) || edges != len(scene.Edges) {
		t.Errorf("Graphviz drew %q and %d edges, want %q and %d", got, edges, want, len(scene.Edges))
	}
}

func renderDOT(t *testing.T, path string) []byte {
	t.Helper()
	dot, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	engine, err := graphviz.New(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	graph, err := graphviz.ParseBytes(dot)
	if err != nil {
		t.Fatal(err)
	}
	var svg bytes.Buffer
	if err := engine.Render(t.Context(), graph, graphviz.SVG, &svg); err != nil {
		t.Fatal(err)
	}
	return svg.Bytes()
}
