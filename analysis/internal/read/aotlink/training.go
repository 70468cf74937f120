package aotlink

import "github.com/hotlens/hotlens/analysis/aot"

// nameTrainingData gives the records of training, which JDK 25 prints bare, the names and tiers that later JDKs print.
// Their owners must be set.
func (img *image) nameTrainingData() {
	for id := range img.assets {
		record, subject := &img.assets[id], aot.Method
		switch record.Type {
		case aot.KlassTrainingData:
			subject = aot.Class
		case aot.MethodCounters, aot.MethodData, aot.MethodTrainingData, aot.CompileTrainingData:
		default:
			continue
		}
		owner := record.Owner
		if record.Type == aot.CompileTrainingData && img.is(owner, aot.MethodTrainingData) {
			if record.Tier == 0 {
				record.Tier = img.tierOf(aot.AssetID(id), owner)
			}
			owner = img.assets[owner].Owner
		}
		if record.Name == "" && img.is(owner, subject) {
			record.Name, record.Detail, record.Method = img.assets[owner].Name, img.assets[owner].Detail, img.assets[owner].Method
		}
	}
}

// tierOf reads the level that follows a compilation's pointer to its MethodTrainingData. It returns 0 if that is no tier.
func (img *image) tierOf(compilation, method aot.AssetID) int8 {
	body := img.body(compilation)
	for offset, id := range img.pointers(body) {
		if level := uint32(wordAt(body, offset+wordSize)); id == method && level <= 4 {
			return int8(level)
		}
	}
	return 0
}
