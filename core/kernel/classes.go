package kernel

import (
	"slices"
	"unsafe"
)

// Distinct rows are numbered class by class, so that a product picks its loop
// once for thousands of rows. The class of a short row is its length.
const (
	longestShort = 12
	longClass    = longestShort + 1
	runClass     = longClass + 1
	classes      = runClass + 1
)

func (s *span) class() int {
	if s.run >= 0 {
		return runClass
	}
	return min(int(s.length), longClass)
}

func (s *span) start(values, indices unsafe.Pointer) (p, c unsafe.Pointer) {
	return unsafe.Add(values, int64(s.value)*8), unsafe.Add(indices, int64(s.index)*4)
}

func spanAt(spans unsafe.Pointer, r int64) *span {
	return (*span)(unsafe.Add(spans, r*int64(unsafe.Sizeof(span{}))))
}

func (m *Matrix) sortByClass() {
	var next [classes + 1]int32
	for r := range m.spans {
		next[m.spans[r].class()+1]++
		m.longest = max(m.longest, m.spans[r].length)
	}
	oneClass := int(slices.Max(next[:])) == len(m.spans)
	for class := range classes {
		next[class+1] += next[class]
	}
	copy(m.classEnd[:], next[1:])
	if oneClass {
		return
	}
	sorted := make([]span, len(m.spans))
	for r := range m.spans {
		s := &m.spans[r]
		at := &next[s.class()]
		// The old span is left holding its new number.
		sorted[*at], s.run = *s, *at
		*at++
	}
	for i, r := range m.RowOf {
		m.RowOf[i] = m.spans[r].run
	}
	m.spans = sorted
}

// counting is 0, 1, 2, …: the rows of any block, counted from its first.
var counting = func() (list [1024]int32) {
	for r := range list {
		list[r] = int32(r)
	}
	return list
}()

// blockWork handles the distinct rows first + rows[k], which are all of one class.
type blockWork func(class, first int, rows []int32)

// everyRow cuts the distinct rows into paced blocks.
func (m *Matrix) everyRow(pace *Pace, work blockWork) {
	for first := 0; first < len(m.spans); {
		class := m.spans[first].class()
		count := min(len(counting), int(m.classEnd[class])-first)
		pace.Blocks(count, count*m.rowWork(class), func(from, to int) { work(class, first+from, counting[:to-from]) })
		first += count
	}
}

// listedRows is everyRow for an increasing list of them.
func (m *Matrix) listedRows(rows []int32, pace *Pace, work blockWork) {
	for len(rows) > 0 {
		class := m.spans[rows[0]].class()
		count, _ := slices.BinarySearch(rows, m.classEnd[class])
		pace.Blocks(count, count*m.rowWork(class), func(from, to int) { work(class, 0, rows[from:to]) })
		rows = rows[count:]
	}
}

func (m *Matrix) rowWork(class int) int {
	if class <= longestShort {
		return class + 2
	}
	return m.entries/(len(m.spans)-int(m.classEnd[longestShort])) + 2
}
