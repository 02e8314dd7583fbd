package sparse

import (
	"slices"
	"unsafe"

	"mdpbounds/core/internal/progress"
	"mdpbounds/core/internal/vec"
)

// Distinct rows are numbered class by class, so that a product picks its loop once for many rows. That is
// done within stretches that fit the cache, or each class would stride through all of memory. The class of a short row is its length.
const (
	longestShort = 12
	longClass    = longestShort + 1
	runClass     = longClass + 1
	classes      = runClass + 1
	stretch      = 4096
)

// group is the distinct rows from the end of the last group to its own, which are of one class.
type group struct {
	class, end int32
	entries    int
}

func (s *span) class() int {
	if s.run >= 0 {
		return runClass
	}
	return min(int(s.length), longClass)
}

func (s *span) start(values, indices unsafe.Pointer) (p, c unsafe.Pointer) {
	return unsafe.Add(values, int64(uint32(s.value))*8), unsafe.Add(indices, int64(uint32(s.index))*4)
}

func spanAt(spans unsafe.Pointer, r int64) *span {
	return (*span)(unsafe.Add(spans, r*int64(unsafe.Sizeof(span{}))))
}

func (m *Matrix) sortByClass() {
	// moves holds how far each row has moved, once any has.
	var moves []int16
	var unsorted []span
	for first := 0; first < len(m.spans); first += stretch {
		spans := m.spans[first:min(first+stretch, len(m.spans))]
		var next, entries [classes]int
		longest := m.longest
		for r := range spans {
			s := &spans[r]
			next[s.class()]++
			entries[s.class()] += int(s.length)
			longest = max(longest, s.length)
		}
		m.longest = longest
		groups, end := len(m.groups), 0
		for class, count := range next {
			if next[class], end = end, end+count; count > 0 {
				m.groups = append(m.groups, group{int32(class), int32(first + end), entries[class]})
			}
		}
		if len(m.groups) == groups+1 {
			continue
		}
		if moves == nil {
			moves = make([]int16, len(m.spans))
		}
		unsorted = append(unsorted[:0], spans...)
		for r, s := range unsorted {
			at := &next[s.class()]
			spans[*at], moves[first+r] = s, int16(*at-r)
			*at++
		}
	}
	if moves != nil {
		for i, r := range m.RowOf {
			m.RowOf[i] = r + int32(moves[r])
		}
	}
}

// counting is 0, 1, 2, …: the rows of any block, counted from its first.
var counting = vec.Counting(stretch)

// blockWork handles the distinct rows first + rows[k], which are all of one class.
type blockWork func(class, first int, rows []int32)

// everyRow cuts the distinct rows into paced blocks.
func (m *Matrix) everyRow(progress *progress.Progress, work blockWork) {
	first := 0
	for _, g := range m.groups {
		g.inBlocks(first, counting[:int(g.end)-first], g.entries, progress, work)
		first = int(g.end)
	}
}

// listedRows is everyRow for an increasing list of them.
func (m *Matrix) listedRows(rows []int32, progress *progress.Progress, work blockWork) {
	for k, first := 0, int32(0); len(rows) > 0; k, first = k+1, m.groups[k].end {
		if g := m.groups[k]; rows[0] < g.end {
			count, _ := slices.BinarySearch(rows[:min(len(rows), int(g.end-rows[0]))], g.end)
			g.inBlocks(0, rows[:count], g.entries/int(g.end-first)*count, progress, work)
			rows = rows[count:]
		}
	}
}

func (g group) inBlocks(first int, rows []int32, entries int, progress *progress.Progress, work blockWork) {
	if g.class > longestShort {
		progress.Blocks(len(rows), entries, func(from, to int) { work(int(g.class), first, rows[from:to]) })
		return
	}
	work(int(g.class), first, rows)
	progress.Spend(entries + 2*len(rows))
}
