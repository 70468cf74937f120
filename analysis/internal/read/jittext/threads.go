package jittext

// threads numbers the thread ids of a file, which can take 64 bits. Number 0 stands for none.
type threads struct {
	ids     []int
	indexOf map[int]int32
	latest  int32
}

func newThreads() threads { return threads{ids: []int{0}, indexOf: map[int]int32{0: 0}} }

func (t *threads) index(id int) int32 {
	if id != t.ids[t.latest] {
		t.switchTo(id)
	}
	return t.latest
}

func (t *threads) switchTo(id int) {
	var known bool
	if t.latest, known = t.indexOf[id]; !known {
		t.latest = int32(len(t.ids))
		t.ids, t.indexOf[id] = append(t.ids, id), t.latest
	}
}
