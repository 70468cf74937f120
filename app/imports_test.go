package app

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const (
	module = "github.com/hotlens/hotlens"

	anyFyne     = `fyne\.io/.*`
	anyGraphviz = `github\.com/goccy/go-graphviz(/.*)?`
	anyView     = `/views/panes/.*`
	plumbing    = `/analysis/internal/(fault|unpack)|/analysis/lists`
)

// importRule forbids some packages to import others, directly or not. Its fields are regular expressions over
// whole import paths, in which this module's own packages start with a slash.
type importRule struct {
	name                     string
	from, except, mustNotUse string
	// mayUse is what mustNotUse covers without meaning to.
	mayUse string
}

var importRules = []importRule{
	{name: "analysis stands alone", from: `/analysis(/.*)?`, mustNotUse: `/(app|views|assets)(/.*)?`},
	{name: "views don't know app", from: `/(views|assets)(/.*)?`, mustNotUse: `/app(/.*)?`},
	{name: "analysis is plain Go", from: `/analysis(/.*)?`, mustNotUse: anyFyne + `|` + anyGraphviz + `|C`},
	{name: "commands and pictures need no Fyne", from: `/(app/cli|views/(words|report|terminal|html|runpage|diagram|layout|figures))(/.*)?`, mustNotUse: anyFyne},
	{name: "reports are plain data", from: `/views/(words|report)(/.*)?`, mustNotUse: `/views(/(panes|widgets|canvas|terminal|html)(/.*)?)?`},
	{name: "words and blocks don't know figures", from: `/views/(words|report)`, mustNotUse: `/views/(figures|layout)(/.*)?`},
	{name: "scenes and positions don't know the JVM", from: `/views/(diagram|layout)(/.*)?`, mustNotUse: `/(analysis|views)(/.*)?`, mayUse: `/analysis/lists|/views/(diagram|layout)(/.*)?`},
	{name: "only app starts Fyne's driver", from: `/.+`, except: `/app`, mustNotUse: `fyne\.io/fyne/v2/app`},
	{name: "only app loads Graphviz", from: `/.+`, except: `/app|/views/layout/graphviz`, mustNotUse: anyGraphviz},
	{name: "only app puts views together", from: `/views/.*`, mustNotUse: anyView},
	{name: "source, jvm and lists are leaves", from: `/analysis/(source|jvm|lists)`, mustNotUse: `/.*`, mayUse: plumbing},
	{name: "models don't know readers", from: `/analysis/.*`, except: `/analysis/(internal|findings|compare|experiment)(/.*)?`, mustNotUse: `/analysis/internal/.*`, mayUse: plumbing + `|/analysis/internal/(dialect|c2|cfg|machine|mutf8)`},
	{name: "readers don't know the table or the joiner", from: `/analysis/internal/read/.*`, mustNotUse: `/analysis|/analysis/internal/(formats|join)`},
	{name: "the table doesn't know the joiner", from: `/analysis/internal/formats`, mustNotUse: `/analysis|/analysis/internal/join`},
	{name: "the joiner doesn't know the loader", from: `/analysis/internal/join`, mustNotUse: `/analysis|/analysis/internal/inputs`},
	{name: "analysis doesn't know findings", from: `/analysis(/.*)?`, except: `/analysis/(findings|experiment)(/.*)?`, mustNotUse: `/analysis/findings`},
	{name: "analysis doesn't know compare", from: `/analysis(/.*)?`, except: `/analysis/experiment`, mustNotUse: `/analysis/compare`},
}

// importGraph gives the imports of each of this module's packages.
type importGraph map[string][]string

// readImports reads the sources, so that it sees the files of every platform and build tag. It leaves tests out.
func readImports(t *testing.T) importGraph {
	graph := importGraph{}
	err := fs.WalkDir(os.DirFS(".."), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && name != "." && (entry.Name() == "testdata" || entry.Name()[0] == '.'):
			return fs.SkipDir
		case !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go"):
			return nil
		}
		file, err := parser.ParseFile(token.NewFileSet(), "../"+name, nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		pkg := path.Dir("/" + name)
		for _, spec := range file.Imports {
			graph[pkg] = append(graph[pkg], strings.TrimPrefix(strings.Trim(spec.Path.Value, `"`), module))
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return graph
}

// breaches returns a chain of imports for each way in which the graph breaks the rule.
func (r importRule) breaches(graph importGraph) []string {
	whole := func(pattern string) *regexp.Regexp { return regexp.MustCompile(`^(?:` + pattern + `)$`) }
	from, except, forbidden := whole(r.from), whole(r.except), whole(r.mustNotUse)
	var chains []string
	for pkg := range graph {
		if !from.MatchString(pkg) || except.MatchString(pkg) {
			continue
		}
		seen := map[string]bool{}
		var follow func(last, chain string)
		follow = func(last, chain string) {
			for _, next := range graph[last] {
				if seen[next] {
					continue
				}
				seen[next] = true
				if forbidden.MatchString(next) && !whole(r.mayUse).MatchString(next) {
					chains = append(chains, chain+" -> "+next)
				} else {
					follow(next, chain+" -> "+next)
				}
			}
		}
		follow(pkg, pkg)
	}
	slices.Sort(chains)
	return chains
}

func TestImportRules(t *testing.T) {
	graph := readImports(t)
	if !slices.Contains(graph["/app"], "/app/cli") {
		t.Fatalf("the sources were not read: app imports %q", graph["/app"])
	}
	for _, rule := range importRules {
		for _, chain := range rule.breaches(graph) {
			t.Errorf("%s, but %s", rule.name, chain)
		}
	}
}

func TestImportRulesCatchBreaches(t *testing.T) {
	for _, chain := range []string{
		"/analysis -> /views/diagram",
		"/views/widgets -> /app/desktop",
		"/analysis/internal/read/scan -> C",
		"/app/cli -> /views/widgets -> fyne.io/fyne/v2",
		"/views/report/runreport -> fyne.io/fyne/v2",
		"/views/report/runreport -> /views/terminal",
		"/views/words -> /views/figures/inlinefig",
		"/views/diagram -> /views/words",
		"/app/desktop -> fyne.io/fyne/v2/app",
		"/views/figures -> /views/layout/graphviz -> github.com/goccy/go-graphviz",
		"/views/overview -> /views/panes/inlining",
		"/analysis/source -> /analysis/jvm",
		"/analysis/jit -> /analysis/internal/read/scan",
		"/analysis -> /analysis/findings",
		"/analysis/internal/read/igv -> /analysis/internal/formats",
		"/analysis/internal/formats -> /analysis/internal/join",
		"/analysis/internal/join -> /analysis",
	} {
		graph, packages := importGraph{}, strings.Split(chain, " -> ")
		for i, pkg := range packages[1:] {
			graph[packages[i]] = []string{pkg}
		}
		if !slices.ContainsFunc(importRules, func(r importRule) bool { return slices.Contains(r.breaches(graph), chain) }) {
			t.Errorf("no rule forbids %s", chain)
		}
	}
}
