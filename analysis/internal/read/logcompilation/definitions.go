package logcompilation

// maxID bounds a task's table of ids. HotSpot counts them up afresh in each task, to some thousands.
const maxID = 1 << 22

// definition is what an id stands for: a type or a method.
type definition struct {
	typ *javaType
	callee
}

// definitions holds the meanings that one task has given to ids. A map would cost 3 to 8% of a load.
type definitions struct {
	// places has for each id its place in entries, counted from 1, or 0.
	places  []int32
	entries []definedID
}

type definedID struct {
	definition
	id int
}

// set reports whether the id is one that a task can define.
func (d *definitions) set(id int, meaning definition) bool {
	if id < 0 || id > maxID {
		return false
	}
	if id >= len(d.places) {
		d.places = append(d.places, make([]int32, id+1-len(d.places))...)
	}
	d.entries = append(d.entries, definedID{meaning, id})
	d.places[id] = int32(len(d.entries))
	return true
}

func (d *definitions) get(id int) definition {
	if id < 0 || id >= len(d.places) || d.places[id] == 0 {
		return definition{}
	}
	return d.entries[d.places[id]-1].definition
}

func (d *definitions) reset() {
	for _, entry := range d.entries {
		d.places[entry.id] = 0
	}
	d.entries = d.entries[:0]
}
