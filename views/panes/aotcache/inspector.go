package aotcache

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/analysis/aot"
	"github.com/hotlens/hotlens/analysis/source"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/figures/cachefig"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/words"
)

// mostListed bounds each list in the inspector. The diagram and the asset table have the rest.
const mostListed = 30

func (p *Pane) inspect(item cachefig.LinkItem) {
	switch {
	case item.Slot != nil:
		p.inspectSlot(item)
	case item.Asset != aot.NoAsset:
		p.inspectAsset(item)
	default:
		p.inspectName(item)
	}
}

func (p *Pane) assetLink(label string, id aot.AssetID) report.Block {
	m := p.cache.Map
	text := strings.TrimSpace(string(m.Assets[id].Type) + " " + diagram.Shorten(words.AssetName(m, id), 120))
	block := report.Code(text)
	if label != "" {
		block = report.Field(label, text)
	}
	return block.Linked(p.link("", p.place(id, "")).To)
}

func (p *Pane) inspectSlot(item cachefig.LinkItem) {
	slot := item.Slot
	verdict := map[aot.State][2]string{
		aot.Archived:   {"Archived, by " + slot.Basis.String(), "The cache holds this entry resolved, so the JVM need not resolve it again."},
		aot.Reverted:   {"Reverted", "It was resolved while the cache was made, but is stored unresolved: " + cmp.Or(slot.Reason, "this JDK doesn't log why") + "."},
		aot.Unresolved: {"Unresolved", "The JVM resolves it on first use. Only a resolve log tells whether it was reverted."},
		aot.Unseen:     {"Unknown", "The map doesn't show this class's resolved references. They take an assembly map with aot+map+oops=trace."},
	}[slot.State]
	blocks := []report.Block{
		report.Title(fmt.Sprintf("#%d %s", slot.Index, diagram.Shorten(words.SlotMember(slot), 400))),
		report.Callout(verdict[0], verdict[1], cachefig.SlotTone(slot.State)),
	}
	if slot.State == aot.Archived {
		blocks = append(blocks, p.targetBlocks(slot)...)
	}
	kind := slot.Kind.String()
	switch {
	case slot.Static:
		kind = "static " + kind
	case slot.Interface:
		kind = "interface " + kind
	}
	blocks = append(blocks, report.Heading("Entry"), report.Field("Holder", item.Pool.Holder), report.Field("Kind", kind), report.Field("Cp index", fmt.Sprint(slot.Index)))
	if slot.RawIndex >= 0 {
		blocks = append(blocks, report.Field("Raw index", fmt.Sprint(slot.RawIndex)))
	}
	if slot.Class != "" {
		blocks = append(blocks, report.Field("Names class", slot.Class))
	}
	if slot.Descriptor != "" {
		blocks = append(blocks, report.Field("Descriptor", slot.Descriptor))
	}
	p.Inspector.Set(append(blocks, report.GoTo(p.allLinksOf(item)...)...)...)
	p.Excerpt.Set(slot.At)
}

func (p *Pane) targetBlocks(slot *aot.Slot) []report.Block {
	blocks := []report.Block{report.Heading("Leads to")}
	if slot.Target == aot.NoAsset {
		blocks = append(blocks, report.Prose("No loaded map lists the target, so only its name is known.").Toned(diagram.Routine))
	} else {
		blocks = append(blocks, p.assetLink("Target", slot.Target), report.Field("Address", words.Address(p.cache.Map.Assets[slot.Target].Address)))
	}
	if slot.Basis == aot.ByName && slot.Kind == aot.FieldEntry {
		blocks = append(blocks, report.Prose("Inferred: the log doesn't say which class declares a field. A trace map tells.").Toned(diagram.Routine))
	}
	if slot.Mirror != aot.NoAsset {
		blocks = append(blocks, p.assetLink("Mirror", slot.Mirror))
	}
	if slot.Lambda != aot.NoAsset {
		blocks = append(blocks, p.assetLink("Lambda", slot.Lambda))
	}
	return blocks
}

// inspectName describes a class that no map lists.
func (p *Pane) inspectName(item cachefig.LinkItem) {
	blocks := append(report.Named(words.ShortClass(item.Class), item.Class), report.Prose(p.cache.Why(item.Class).Explanation))
	var at source.Pos
	if item.Pool != nil && len(item.Pool.Slots) > 0 {
		at = item.Pool.Slots[0].At
	}
	p.Inspector.Set(slices.Concat(blocks, poolBlocks(item.Pool), report.GoTo(p.allLinksOf(item)...))...)
	p.Excerpt.Set(at)
}

func poolBlocks(pool *aot.Pool) []report.Block {
	if pool == nil || len(pool.Slots) == 0 {
		return nil
	}
	blocks := []report.Block{report.Heading("Constant pool")}
	for _, state := range []aot.State{aot.Archived, aot.Reverted, aot.Unresolved, aot.Unseen} {
		n := 0
		for i := range pool.Slots {
			if pool.Slots[i].State == state {
				n++
			}
		}
		if n > 0 {
			blocks = append(blocks, report.Meter(state.String(), words.Number(n), float32(n)/float32(len(pool.Slots))).Toned(cachefig.SlotTone(state)))
		}
	}
	return blocks
}

func (p *Pane) inspectAsset(item cachefig.LinkItem) {
	m, id := p.cache.Map, item.Asset
	asset, name := &m.Assets[id], words.AssetName(m, id)
	blocks := report.Named(diagram.Shorten(cmp.Or(name, string(asset.Type)), 400), diagram.Shorten(cmp.Or(asset.Detail, asset.Name), 1000))
	blocks = append(blocks, report.Heading("Asset"), report.Field("Type", string(asset.Type)),
		report.Field("Address", words.Address(asset.Address)), report.Field("Size", words.Count(int64(asset.Size), "byte")))
	if asset.Region >= 0 {
		blocks = append(blocks, report.Field("Region", m.Regions[asset.Region].Name))
		if asset.Type == aot.MiscData {
			blocks = append(blocks, report.Prose("Its size counts only as far as the region's end. The map may print a larger one.").Toned(diagram.Routine))
		}
	}
	if asset.Tier > 0 {
		blocks = append(blocks, report.Field("Tier", fmt.Sprint(asset.Tier)))
	}
	if asset.Owner != aot.NoAsset {
		blocks = append(blocks, p.assetLink("Owner", asset.Owner))
	}
	owned := m.Owned(id)
	blocks = slices.Concat(blocks, poolBlocks(item.Pool), report.GoTo(p.allLinksOf(item)...), trainingBlocks(m, owned), ownedBlocks(m, owned),
		p.assetBlocks("Methods", slices.DeleteFunc(slices.Clone(owned), func(o aot.AssetID) bool { return m.Assets[o].Type != aot.Method })),
		p.fieldBlocks(id))
	if m.Pointers != nil {
		blocks = slices.Concat(blocks, p.assetBlocks("References out", m.Pointers.Out(id)), p.assetBlocks("References in", m.Pointers.In(id)))
	}
	p.Inspector.Set(blocks...)
	p.Excerpt.Set(asset.At)
}

func ownedBlocks(m *aot.Map, owned []aot.AssetID) []report.Block {
	if len(owned) == 0 {
		return nil
	}
	totals, sum := m.Totals(owned), int64(0)
	for _, total := range totals {
		sum += total.Bytes
	}
	blocks := []report.Block{report.Heading("Owns " + words.Bytes(sum))}
	for _, total := range totals {
		label := fmt.Sprintf("%s ×%d", total.Type, total.Assets)
		blocks = append(blocks, report.Meter(label, words.Bytes(total.Bytes), float32(total.Bytes)/float32(max(1, sum))))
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
	var blocks []report.Block
	if profiles > 0 {
		blocks = append(blocks, report.Field("Profiled", words.Count(profiles, "method")))
	}
	for tier, count := range compiled {
		label := fmt.Sprintf("Tier %d", tier)
		if tier == 0 {
			label = "Tier unknown"
		}
		if count > 0 {
			blocks = append(blocks, report.Field(label, words.Count(count, "compilation")))
		}
	}
	if len(blocks) == 0 {
		return nil
	}
	return append([]report.Block{report.Heading("Training data")}, blocks...)
}

func (p *Pane) assetBlocks(heading string, ids []aot.AssetID) []report.Block {
	if len(ids) == 0 {
		return nil
	}
	blocks := []report.Block{report.Heading(heading + " (" + words.Number(len(ids)) + ")")}
	for _, id := range ids[:min(len(ids), mostListed)] {
		blocks = append(blocks, p.assetLink("", id))
	}
	return append(blocks, report.AndMore(len(ids)-mostListed)...)
}

func (p *Pane) fieldBlocks(id aot.AssetID) []report.Block {
	m := p.cache.Map
	if m.Assets[id].Type != aot.Object {
		return nil
	}
	blocks := []report.Block{report.Heading("Fields")}
	if m.Fields == nil {
		return append(blocks, report.Prose("-Xlog:aot+map+oops=trace adds them to the map.").Toned(diagram.Routine))
	}
	fields, err := m.Fields(id)
	if err != nil {
		return append(blocks, report.Prose(err.Error()).Toned(diagram.Trouble))
	}
	const mostFields = 2 * mostListed
	for _, field := range fields[:min(len(fields), mostFields)] {
		if field.Static {
			field.Name = "static " + field.Name
		}
		block := report.Field(field.Name, diagram.Shorten(field.Value, 200))
		if field.Target != aot.NoAsset {
			block = block.Linked(p.link("", p.place(field.Target, "")).To)
		}
		blocks = append(blocks, block)
	}
	return append(blocks, report.AndMore(len(fields)-mostFields)...)
}
