package cli

import "github.com/hotlens/hotlens/analysis/aot"

// entryJSON is the keys that archived and reverted entries share.
type entryJSON struct {
	Run           int           `json:"run"`
	Holder        string        `json:"holder"`
	HolderAddress *string       `json:"holderAddress"`
	CPIndex       int32         `json:"cpIndex"`
	RawIndex      *int32        `json:"rawIndex"`
	Kind          string        `json:"kind"`
	Basis         string        `json:"basis"`
	Member        *string       `json:"member"`
	Descriptor    *string       `json:"descriptor"`
	Static        bool          `json:"static"`
	Interface     bool          `json:"interface"`
	Evidence      *evidenceJSON `json:"evidence"`
}

type linkJSON struct {
	entryJSON
	Target targetJSON  `json:"target"`
	Mirror *string     `json:"mirror"`
	Lambda *targetJSON `json:"lambda"`
}

type revertedJSON struct {
	entryJSON
	Reason *string `json:"reason"`
}

type targetJSON struct {
	Type       aot.Type `json:"type"`
	Name       *string  `json:"name"`
	Descriptor *string  `json:"descriptor"`
	Address    *string  `json:"address"`
}

func newEntryJSON(e poolEntry) entryJSON {
	j := entryJSON{
		Run: e.pool.run.Index, Holder: e.pool.Holder, HolderAddress: addressOrNull(assetOf(e.cache(), e.pool.Class)),
		CPIndex: e.Index, RawIndex: nullIf(e.RawIndex, -1), Kind: e.Kind.String(), Basis: e.Basis.String(),
		Member: textOrNull(e.qualifiedName()), Descriptor: textOrNull(e.Descriptor),
		Static: e.Static, Interface: e.Interface, Evidence: newEvidenceJSON(e.At),
	}
	if e.Kind == aot.StringEntry {
		j.Member = &e.Name
	}
	return j
}

func newLinkJSON(e poolEntry) linkJSON {
	j := linkJSON{entryJSON: newEntryJSON(e), Target: e.target(), Mirror: addressOrNull(assetOf(e.cache(), e.Mirror))}
	if lambda := assetOf(e.cache(), e.Lambda); lambda != nil {
		j.Lambda = new(newTargetJSON(lambda))
	}
	return j
}

func newRevertedJSON(e poolEntry) revertedJSON {
	return revertedJSON{newEntryJSON(e), textOrNull(e.Reason)}
}

func newTargetJSON(asset *aot.Asset) targetJSON {
	return targetJSON{asset.Type, textOrNull(asset.Name), textOrNull(descriptorOf(asset)), addressOrNull(asset)}
}

// target describes where an archived entry leads. Without the asset, all that is known is what the bytecode names.
func (e poolEntry) target() targetJSON {
	if asset := assetOf(e.cache(), e.Target); asset != nil {
		return newTargetJSON(asset)
	}
	switch e.Kind {
	case aot.ClassEntry, aot.FieldEntry:
		return targetJSON{Type: aot.Class, Name: textOrNull(e.Class)}
	case aot.MethodEntry, aot.IndyEntry:
		return targetJSON{Type: aot.Method, Name: textOrNull(e.qualifiedName()), Descriptor: textOrNull(e.Descriptor)}
	}
	return targetJSON{Type: aot.Object}
}
