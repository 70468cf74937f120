package jittext

// threads numbers the thread ids of a file, which can take 64 bits, so that an event stays 32 bytes. That saves 5% of
// the memory. Number 0 stands for none.
type threads struct {
	ids     []int
	indexOf map[int]int32
}

func newThreads() threads { return threads{ids: []int{0}, indexOf: map[int]int32{}} }

func (t *threads) index(id int) int32 {
	if id == 0 {
		return 0
	}
	if t.indexOf[id] == 0 {
		t.indexOf[id] = int32(len(t.ids))
		t.ids = append(t.ids, id)
	}
	return t.indexOf[id]
}
