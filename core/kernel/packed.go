package kernel

import "unsafe"

// Packed is a chain with its rows copied together, each filled up to the longest. Where they are
// short and lie scattered among those of other actions, that saves most of the time of a step.
type Packed struct {
	// Four states share a term for their costs, and then one for each entry of their rows.
	terms         []fourTerms
	states, width int
}

type fourTerms struct {
	weights [4]float64
	columns [4]int32
}

// Packable says whether m's rows are short, and even enough, for packing to pay.
func (m *Matrix) Packable() bool { return m.longest <= 16 && m.Longest()*m.Distinct() <= 2*m.entries }

// Pack copies the chain into room. If stale is not nil, room holds the
// chain as it was last packed, and only the states listed have changed.
func (c *Chain) Pack(stale []int32, room *Room, pace *Pace) Packed {
	packed := Packed{states: len(c.Policy), width: c.P.Longest() + 1}
	// Room for Factors, which may come next, costs nothing until it is used.
	count := (packed.states + 3) / 4 * packed.width
	packed.terms = View[fourTerms](room.Take(max(6*count, c.factorsRoom())))[:count]
	if count = len(stale); stale == nil {
		count = packed.states
		clear(packed.terms[len(packed.terms)-packed.width:])
	}
	pace.Blocks(count, 4*count*packed.width, func(from, to int) { packed.fill(c, stale, from, to) })
	return packed
}

func (packed Packed) fill(c *Chain, stale []int32, from, to int) {
	m, actions, discount, width := c.P, c.actions(), c.Discount, int64(packed.width)
	for ; from < to; from++ {
		s := int64(from)
		if stale != nil {
			s = int64(stale[from])
		}
		pair, lane := s*actions+int64(c.Policy[s]), s&3
		row, at := m.spanOf(pair), offset(packed.terms, int(s>>2*width))
		p, columns := row.start(offset(m.values, 0), offset(m.indices, 0))
		setNumber(at, lane, c.Cost[pair])
		for k := range width - 1 {
			entry, term := within(k, int64(row.length-1)), (*fourTerms)(unsafe.Add(at, 48*(k+1)))
			term.weights[lane], term.columns[lane] = discount*number(p, entry)*float64(int64(flag(entry == k))), int32(index(columns, entry))
		}
	}
}

// Step sets dst, which must not be v, to c + γ P v.
func (packed Packed) Step(dst, v []float64, pace *Pace) {
	need(len(dst) == packed.states && len(v) == len(dst))
	whole := len(dst) / 4
	pace.Blocks(whole, 2*len(packed.terms), func(from, to int) { packed.step(offset(dst, 4*from), offset(v, 0), from, to) })
	var rest [4]float64
	packed.step(unsafe.Pointer(&rest), offset(v, 0), whole, (len(dst)+3)/4)
	copy(dst[4*whole:], rest[:])
}

func (packed Packed) step(dst, v unsafe.Pointer, from, to int) {
	at := offset(packed.terms, from*packed.width)
	for ; from < to; from, dst, at = from+1, unsafe.Add(dst, 32), unsafe.Add(at, 48) {
		front, back := load(at, 0), load(at, 2)
		for range packed.width - 1 {
			at = unsafe.Add(at, 48)
			front, back = front.Add(load(at, 0).Mul(twoValues(v, at, 8, 9))), back.Add(load(at, 2).Mul(twoValues(v, at, 10, 11)))
		}
		store(dst, 0, front)
		store(dst, 2, back)
	}
}
