package aotmap

import (
	"cmp"
	"math"
	"slices"

	"github.com/hotlens/hotlens/analysis/aot"
	"github.com/hotlens/hotlens/analysis/internal/read/scan"
	"github.com/hotlens/hotlens/analysis/jvm"
)

// The first releases with the "aot" tag, and with the title "AOT cache map".
const (
	firstWithAOTTag   = 25
	firstWithAOTTitle = 26
)

// joiner builds Contents from sections.
type joiner struct {
	*Contents
	pieces   []*Piece
	sections []*section

	region        int8
	headerSection string
	code          aot.Region
	// streamEnd is where the objects of a streamed heap give way to its tables, or 0.
	streamEnd uint64
	unread    scan.Evidence
}

// Join puts the pieces of one map together, in the order given, and leaves them as they are.
func Join(pieces []*Piece) *Contents {
	j := joiner{Contents: &Contents{Map: &aot.Map{}}, pieces: pieces, region: -1, code: aot.Region{Name: "code"}}
	for _, piece := range pieces {
		j.sections = append(j.sections, piece.sections...)
	}
	j.reserve()
	for _, s := range j.sections {
		j.add(s)
	}
	if j.code.Size > 0 {
		j.Map.Regions = append(j.Map.Regions, j.code)
	}
	slices.SortStableFunc(j.Memory.runs, func(a, b hexRun) int { return cmp.Compare(a.address, b.address) })
	j.metadata.index()
	j.objects.index()
	j.sizeAssets()
	j.linkHeap()
	j.findRoots()
	j.findOwners()
	if j.Map.HasFields {
		j.Map.Fields = newFieldReader(j.Contents, pieces).read
	}
	j.Notices = j.notices()
	return j.Contents
}

func (j *joiner) reserve() {
	var metadata, objects int
	for _, s := range j.sections {
		if s.area == heapArea {
			objects += len(s.assets)
		} else {
			metadata += len(s.assets)
		}
	}
	j.Map.Assets = make([]aot.Asset, 0, metadata+objects)
	j.metadata.entries, j.objects.entries = make([]addressEntry, 0, metadata), make([]addressEntry, 0, objects)
}

func (j *joiner) add(s *section) {
	m := j.Map
	if !m.At.Valid() {
		m.At, m.Archive = s.at, s.archive
	}
	m.Production, m.HasHex, m.HasFields = m.Production || s.production, m.HasHex || s.hasHex, m.HasFields || s.hasFields
	j.inferVersion(s)
	j.addHeader(s.header)
	j.unread.AddAll(s.unread)
	if s.region != nil {
		j.region = -1
		if len(m.Regions) < math.MaxInt8 {
			j.region, m.Regions = int8(len(m.Regions)), append(m.Regions, *s.region)
		}
	}
	if s.area == metadataArea || s.area == unknownArea && j.regionIn(metadataArea) >= 0 {
		j.Memory.runs = append(j.Memory.runs, s.runs...)
	}
	j.addAssets(s.assets)
}

// regionIn returns the current region if it is of an area, and otherwise -1.
func (j *joiner) regionIn(in area) int8 {
	if j.region < 0 || areaOf(j.Map.Regions[j.region].Name) != in {
		return -1
	}
	return j.region
}

func (j *joiner) addAssets(assets []aot.Asset) {
	first := len(j.Map.Assets)
	j.Map.Assets = append(j.Map.Assets, assets...)
	metadataRegion, heapRegion := j.regionIn(metadataArea), j.regionIn(heapArea)
	for id := first; id < len(j.Map.Assets); id++ {
		asset, index := &j.Map.Assets[id], &j.metadata
		asset.Owner, asset.Region = aot.NoAsset, metadataRegion
		if asset.Type == aot.Object {
			asset.Region, index = heapRegion, &j.objects
		}
		index.add(asset.Address, aot.AssetID(id))
	}
}

func (j *joiner) inferVersion(s *section) {
	var version jvm.Version
	switch {
	case s.form == "AOT cache" || s.production:
		version.Min = firstWithAOTTitle
	case s.tag == "aot":
		version.Min = firstWithAOTTag
	case s.tag == "cds":
		version.Max = firstWithAOTTag - 1
	}
	j.VM.Version = j.VM.Version.Narrow(version)
}

// sizeAssets clips "Misc data" to its region, and gives each object the room up to the next.
func (j *joiner) sizeAssets() {
	assets := j.Map.Assets
	for id := range assets {
		asset := &assets[id]
		switch {
		case asset.Type == aot.MiscData && asset.Region >= 0:
			asset.Size = min(asset.Size, sizeBetween(asset.Address, j.regionEnd(asset.Region)))
		case asset.Type != aot.Object:
		case id+1 < len(assets) && assets[id+1].Type == aot.Object && assets[id+1].Region == asset.Region:
			asset.Size = sizeBetween(asset.Address, assets[id+1].Address)
		case asset.Region >= 0 && (id+1 < len(assets) || j.hasEnd()):
			asset.Size = sizeBetween(asset.Address, cmp.Or(j.streamEnd, j.regionEnd(asset.Region)))
		}
	}
}

func (j *joiner) regionEnd(region int8) uint64 {
	return j.Map.Regions[region].Start + j.Map.Regions[region].Size
}

// sizeBetween returns the distance between two addresses, or 0 if no asset can have that size.
func sizeBetween(from, to uint64) uint32 {
	if to < from || to-from > math.MaxInt32 {
		return 0
	}
	return uint32(to - from)
}

func (j *joiner) hasEnd() bool { return j.pieces[len(j.pieces)-1].HasEnd }
