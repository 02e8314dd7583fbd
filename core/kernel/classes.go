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
	m.every = make([]int32, len(m.spans))
	if !oneClass {
		sorted, renumbered := make([]span, len(m.spans)), m.every
		for r := range m.spans {
			at := &next[m.spans[r].class()]
			sorted[*at], renumbered[r] = m.spans[r], *at
			*at++
		}
		for i, r := range m.RowOf {
			m.RowOf[i] = renumbered[r]
		}
		m.spans = sorted
	}
	for r := range m.every {
		m.every[r] = int32(r)
	}
}

// byClass cuts an increasing list of distinct rows into paced blocks of one class.
func (m *Matrix) byClass(rows []int32, pace *Pace, work func(class int, rows []int32)) {
	for len(rows) > 0 {
		class := m.spans[rows[0]].class()
		count, _ := slices.BinarySearch(rows, m.classEnd[class])
		length := class
		if class > longestShort {
			length = m.entries / (len(m.spans) - int(m.classEnd[longestShort]))
		}
		pace.Blocks(count, count*(length+2), func(from, to int) { work(class, rows[from:to]) })
		rows = rows[count:]
	}
}
