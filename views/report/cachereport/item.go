package cachereport

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/analysis/aot"
	"github.com/hotlens/hotlens/analysis/lists"
	"github.com/hotlens/hotlens/analysis/source"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/figures/cachefig"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/words"
)

// maxListed bounds each list. The diagram and the asset table have the rest.
const maxListed = 30

// Item describes a constant-pool entry, an asset or a class that no map lists, and returns its line in the log.
func Item(cache *aot.Cache, item cachefig.LinkItem, links []report.Link) ([]report.Block, source.Pos) {
	switch {
	case item.Slot != nil:
		return slotBlocks(cache.Map, item, links)
	case item.Asset != aot.NoAsset:
		return assetBlocks(cache.Map, item, links)
	}
	return nameBlocks(cache, item, links)
}

// Subject returns the subject of a link to an asset or, for NoAsset, to a class by its name.
func Subject(m *aot.Map, id aot.AssetID, class string) report.Asset {
	if id == aot.NoAsset {
		return report.Asset{Class: class}
	}
	return report.Asset{Class: class, Line: m.Assets[id].At.Offset}
}

func assetLink(m *aot.Map, label string, id aot.AssetID) report.Block {
	text := strings.TrimSpace(string(m.Assets[id].Type) + " " + diagram.Shorten(words.AssetName(m, id), 120))
	if m.Assets[id].Type == aot.Method && m.Assets[id].Method != nil {
		text = words.AssetName(m, id) // which says that it is a method
	}
	block := report.Code(text)
	if label != "" {
		block = report.Field(label, text)
	}
	return block.Linked(report.At(report.AOTCacheView, Subject(m, id, "")))
}

func slotBlocks(m *aot.Map, item cachefig.LinkItem, links []report.Link) ([]report.Block, source.Pos) {
	slot := item.Slot
	verdict := map[aot.State][2]string{
		aot.Archived:   {"Archived, by " + slot.Basis.String(), "The cache holds this entry resolved, so the JVM need not resolve it again."},
		aot.Reverted:   {"Reverted", "It was resolved while the cache was made, but is stored unresolved: " + cmp.Or(slot.Reason, "this JDK doesn't log why") + "."},
		aot.Unresolved: {"Unresolved", "The JVM resolves it on first use. Only a resolve log tells whether it was reverted."},
		aot.Unseen:     {"Unknown", "The map doesn't show this class's resolved references. They take an assembly map with aot+map+oops=trace."},
	}[slot.State]
	blocks := report.Page{
		report.Title(fmt.Sprintf("#%d %s", slot.Index, diagram.Shorten(words.SlotMember(slot), 400))),
		report.Callout(verdict[0], verdict[1], cachefig.SlotTone(slot.State)),
	}
	if slot.State == aot.Archived {
		blocks.Add(targetBlocks(m, slot)...)
	}
	kind := slot.Kind.String()
	switch {
	case slot.Static:
		kind = "static " + kind
	case slot.Interface:
		kind = "interface " + kind
	}
	blocks.Add(report.Heading("Entry"), report.Field("Holder", item.Pool.Holder), report.Field("Kind", kind), report.Field("Cp index", fmt.Sprint(slot.Index)))
	blocks.FieldIf(slot.RawIndex >= 0, "Raw index", fmt.Sprint(slot.RawIndex))
	blocks.FieldIf(slot.Class != "", "Names class", slot.Class)
	if slot.Descriptor != "" {
		field := report.Field("Type", words.JavaType(slot.Descriptor))
		field.Raw = slot.Descriptor
		blocks.Add(field)
	}
	return append(blocks, report.GoTo(links...)...), slot.At
}

func targetBlocks(m *aot.Map, slot *aot.Slot) []report.Block {
	blocks := report.Page{report.Heading("Leads to")}
	if slot.Target == aot.NoAsset {
		blocks.Add(report.Note("No loaded map lists the target, so only its name is known."))
	} else {
		blocks.Add(assetLink(m, "Target", slot.Target), report.Field("Address", words.Address(m.Assets[slot.Target].Address)))
	}
	if slot.Basis == aot.ByName && slot.Kind == aot.FieldEntry {
		blocks.Add(report.Note("Inferred: the log doesn't say which class declares a field. A trace map tells."))
	}
	if slot.Mirror != aot.NoAsset {
		blocks.Add(assetLink(m, "Mirror", slot.Mirror))
	}
	if slot.Lambda != aot.NoAsset {
		blocks.Add(assetLink(m, "Lambda", slot.Lambda))
	}
	return blocks
}

// nameBlocks describes a class that no map lists.
func nameBlocks(cache *aot.Cache, item cachefig.LinkItem, links []report.Link) ([]report.Block, source.Pos) {
	blocks := report.Page(append(report.Named(words.ShortClass(item.Class), item.Class), report.Prose(cache.Why(item.Class).Explanation)))
	var at source.Pos
	if item.Pool != nil && len(item.Pool.Slots) > 0 {
		at = item.Pool.Slots[0].At
	}
	return slices.Concat(blocks, poolBlocks(item.Pool), report.GoTo(links...)), at
}

func poolBlocks(pool *aot.Pool) []report.Block {
	if pool == nil || len(pool.Slots) == 0 {
		return nil
	}
	blocks := report.Page{report.Heading("Constant pool")}
	for _, state := range cachefig.SlotStates {
		if n := len(lists.Filter(pool.Slots, func(slot aot.Slot) bool { return slot.State == state })); n > 0 {
			blocks.Add(report.Meter(state.String(), words.Number(n), float32(n)/float32(len(pool.Slots))).Toned(cachefig.SlotTone(state)))
		}
	}
	return blocks
}

func assetBlocks(m *aot.Map, item cachefig.LinkItem, links []report.Link) ([]report.Block, source.Pos) {
	id := item.Asset
	asset, name := &m.Assets[id], words.AssetName(m, id)
	blocks := report.Page(report.Named(diagram.Shorten(cmp.Or(name, string(asset.Type)), 400), diagram.Shorten(cmp.Or(asset.Detail, asset.Name), 1000)))
	if asset.Method != nil {
		blocks = report.MethodTitle(asset.Method)
	}
	blocks.Add(report.Heading("Asset"), report.Field("Type", string(asset.Type)),
		report.Field("Address", words.Address(asset.Address)), report.Field("Size", words.Count(int64(asset.Size), "byte")))
	if asset.Region >= 0 {
		blocks.Add(report.Field("Region", m.Regions[asset.Region].Name))
		if asset.Type == aot.MiscData {
			blocks.Add(report.Note("Its size counts only as far as the region's end. The map may print a larger one."))
		}
	}
	blocks.FieldIf(asset.Tier > 0, "Tier", fmt.Sprint(asset.Tier))
	if asset.Owner != aot.NoAsset {
		blocks.Add(assetLink(m, "Owner", asset.Owner))
	}
	owned := m.Owned(id)
	blocks = slices.Concat(blocks, poolBlocks(item.Pool), report.GoTo(links...), trainingBlocks(m, owned), ownedBlocks(m, owned),
		assetList(m, "Methods", lists.Filter(owned, func(o aot.AssetID) bool { return m.Assets[o].Type == aot.Method })),
		fieldBlocks(m, id))
	if m.Pointers != nil {
		blocks = slices.Concat(blocks, assetList(m, "References out", m.Pointers.Out(id)), assetList(m, "References in", m.Pointers.In(id)))
	}
	return blocks, asset.At
}

func ownedBlocks(m *aot.Map, owned []aot.AssetID) []report.Block {
	if len(owned) == 0 {
		return nil
	}
	totals, sum := m.Totals(owned), int64(0)
	for _, total := range totals {
		sum += total.Bytes
	}
	blocks := report.Page{report.Heading("Owns"), report.Note(words.Bytes(sum) + " in all")}
	for _, total := range totals {
		label := fmt.Sprintf("%s ×%d", total.Type, total.Assets)
		blocks.Add(report.Meter(label, words.Bytes(total.Bytes), float32(total.Bytes)/float32(max(1, sum))))
	}
	return blocks
}

// trainingBlocks says what the training run recorded about a class or a method.
func trainingBlocks(m *aot.Map, owned []aot.AssetID) []report.Block {
	var compiled [5]int
	profiles := 0
	for _, id := range owned {
		switch asset := &m.Assets[id]; {
		case asset.Type == aot.MethodData:
			profiles++
		case asset.Type == aot.CompileTrainingData && asset.Tier >= 0 && int(asset.Tier) < len(compiled):
			compiled[asset.Tier]++
		}
	}
	var blocks report.Page
	blocks.FieldIf(profiles > 0, "Profiled", words.Count(profiles, "method"))
	for tier, count := range compiled {
		label := fmt.Sprintf("Tier %d", tier)
		if tier == 0 {
			label = "Tier unknown"
		}
		blocks.FieldIf(count > 0, label, words.Count(count, "compilation"))
	}
	return report.Section("Training data", blocks...)
}

func assetList(m *aot.Map, heading string, ids []aot.AssetID) []report.Block {
	links := report.List(ids, maxListed, func(id aot.AssetID) report.Block { return assetLink(m, "", id) })
	return report.Section(heading+" ("+words.Number(len(ids))+")", links...)
}

func fieldBlocks(m *aot.Map, id aot.AssetID) []report.Block {
	if m.Assets[id].Type != aot.Object {
		return nil
	}
	blocks := report.Page{report.Heading("Fields")}
	if m.Fields == nil {
		return append(blocks, report.Note("-Xlog:aot+map+oops=trace adds them to the map."))
	}
	fields, err := m.Fields(id)
	if err != nil {
		return append(blocks, report.Prose(err.Error()).Toned(diagram.Trouble))
	}
	return append(blocks, report.List(fields, 2*maxListed, func(field aot.Field) report.Block {
		if field.Static {
			field.Name = "static " + field.Name
		}
		block := report.Field(field.Name, diagram.Shorten(field.Value, 200))
		if field.Target != aot.NoAsset {
			block = block.Linked(report.At(report.AOTCacheView, Subject(m, field.Target, "")))
		}
		return block
	})...)
}
