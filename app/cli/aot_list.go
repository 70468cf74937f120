package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/aot"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/figures/cachefig"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/words"
)

var treemapSize = diagram.Size{W: 1280, H: 800}

type aotListCommand struct {
	*command
	assetType, name string
}

// listedAsset is an asset together with its run.
type listedAsset struct {
	run *analysis.Run
	id  aot.AssetID
}

func newAOTListCommand(env Env) *cobra.Command {
	c := &aotListCommand{command: newCommand(env, &cobra.Command{
		Use:   "list FILE...",
		Short: "List what a cache holds",
		Example: `  hotlens aot list aot.map --type class --name 'com.example.*'
  hotlens aot list aot.map -o treemap.svg`,
	})}
	c.drawsOrWritesData()
	c.Flags().StringVar(&c.assetType, "type", "", "only assets of `TYPE`, such as Class, Method or Symbol, in any case")
	c.Flags().StringVar(&c.name, "name", "", "only assets whose name contains `PATTERN`, in any case, with * for any text")
	return c.readsFiles(c.report)
}

func (c *aotListCommand) report() error {
	var all []listedAsset
	var runs []*analysis.Run
	found := map[*analysis.Run][]aot.AssetID{}
	for _, run := range c.cacheRuns() {
		if found[run] = c.find(run.AOT.Map); len(found[run]) > 0 {
			runs = append(runs, run)
		}
		for _, id := range found[run] {
			all = append(all, listedAsset{run, id})
		}
	}
	if len(all) == 0 {
		if err := c.explainEmpty(c.whyEmpty()); err != nil {
			return err
		}
	}
	switch {
	case c.asData():
		return c.writeLists(newList("assets", all, newAssetJSON))
	case c.asPicture():
		if c.assetType != "" || c.name != "" {
			c.tell("note: the treemap shows the whole cache, whatever --type and --name say.")
		}
		run := c.pickCache(runs)
		return c.drawFor(run.VM, cachefig.Treemap(run.AOT.Map, run.AOT.Map.Usage(), treemapSize))
	}
	for _, run := range runs {
		c.printCacheHeading(run)
		c.printAssets(run.AOT.Map, found[run])
	}
	return nil
}

func (c *aotListCommand) find(m *aot.Map) []aot.AssetID {
	if m == nil {
		return nil
	}
	matches := nameMatcher(c.name)
	var ids []aot.AssetID
	for id := range m.Assets {
		asset := &m.Assets[id]
		if (c.assetType == "" || strings.EqualFold(c.assetType, string(asset.Type))) && matches(asset.Name, asset.Method) {
			ids = append(ids, aot.AssetID(id))
		}
	}
	return ids
}

// nameMatcher returns the test for --name. A pattern with a parenthesis is also tried on a method's descriptor, and on its
// parameters as the window shows them.
func nameMatcher(text string) func(name string, method *jvm.Method) bool {
	pattern, withParameters := jvm.NewPattern(text), strings.Contains(text, "(")
	return func(name string, method *jvm.Method) bool {
		return pattern.Match(name) || withParameters && method != nil && (pattern.Match(words.WholeName(method)) || pattern.Match(words.FullJavaName(method)))
	}
}

// whyEmpty says why no asset was found.
func (c *aotListCommand) whyEmpty() error {
	var types []string
	for _, run := range c.cacheRuns() {
		if run.AOT.Map != nil {
			for _, total := range run.AOT.Map.Totals(nil) {
				types = append(types, string(total.Type))
			}
		}
	}
	slices.Sort(types)
	types = slices.Compact(types)
	switch {
	case len(types) == 0:
		return errors.New("the files hold no assets; " + howToLogAssets)
	case c.assetType != "" && !slices.ContainsFunc(types, func(t string) bool { return strings.EqualFold(t, c.assetType) }):
		return fmt.Errorf("no asset has the type %q; the types here are %s", c.assetType, strings.Join(types, ", "))
	}
	return fmt.Errorf("no asset's name matches %q; a class is written like java.util.Map$Entry, and a method like java.util.HashMap::get", c.name)
}

func (c *command) printAssets(m *aot.Map, ids []aot.AssetID) {
	var bytes int64
	c.show(report.TableOf(ids, func(id aot.AssetID) report.Row {
		asset := &m.Assets[id]
		bytes += int64(asset.Size)
		name := asset.Name + descriptorOf(asset)
		if asset.Method == nil && asset.Detail != "" {
			name += " " + asset.Detail
		}
		return report.Row{{Text: words.Address(asset.Address), Tone: diagram.Routine}, {Text: string(asset.Type)}, report.NumberCell(int(asset.Size)), {Text: name}}
	}))
	c.show(report.Code(words.PlainCount(len(ids), "asset") + ", " + words.Bytes(bytes)).Toned(diagram.Routine))
}

type assetJSON struct {
	Run        int      `json:"run"`
	Type       aot.Type `json:"type"`
	Name       *string  `json:"name"`
	Descriptor *string  `json:"descriptor"`
	Address    string   `json:"address"`
	Size       uint32   `json:"size"`
	Region     *string  `json:"region"`
	Class      *string  `json:"class"`
	Detail     *string  `json:"detail"`
	Tier       *int8    `json:"tier"`
}

func newAssetJSON(listed listedAsset) assetJSON {
	m := listed.run.AOT.Map
	asset := &m.Assets[listed.id]
	j := assetJSON{
		Run: listed.run.Index, Type: asset.Type, Name: textOrNull(asset.Name), Descriptor: textOrNull(descriptorOf(asset)),
		Address: words.Address(asset.Address), Size: asset.Size, Detail: textOrNull(asset.Detail), Tier: nullIf(asset.Tier, 0),
	}
	if asset.Type == aot.Symbol {
		j.Name = &asset.Name // the empty Symbol has a name too
	}
	if asset.Region >= 0 {
		j.Region = &m.Regions[asset.Region].Name
	}
	if class := assetOf(listed.run.AOT, m.ClassOf(listed.id)); class != nil {
		j.Class = &class.Name
	}
	return j
}
