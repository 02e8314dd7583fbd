package kernel

import "unsafe"

// Chain is a model under a policy: state s pays Cost and moves by row s·actions + Policy[s] of P.
type Chain struct {
	P        *Matrix
	Cost     []float64
	Discount float64
	Policy   []int32
}

func (c *Chain) actions() int64 {
	need(len(c.Cost) == len(c.P.RowOf) && len(c.Policy) == c.P.Columns)
	return int64(len(c.Cost) / len(c.Policy))
}

func (m *Matrix) spanOf(pair int64) *span {
	return spanAt(offset(m.spans, 0), index(offset(m.RowOf, 0), pair))
}

// Entries is at least the total length of the chain's rows, and at most 16 for each state more.
func (c *Chain) Entries() (total int) {
	if c.P.longest <= 16 {
		return len(c.Policy) * c.P.Longest()
	}
	actions := c.actions()
	for s, a := range c.Policy {
		total += int(c.P.spanOf(int64(s)*actions + int64(a)).length)
	}
	return total
}

// View returns the memory of space as a list of T, which must hold no pointers. It
// lets the steps of a solver take turns at one workspace, whatever they keep in it.
func View[T any](space []float64) []T {
	var element T
	return unsafe.Slice((*T)(offset(space, 0)), len(space)*8/int(unsafe.Sizeof(element)))
}

// Room is a workspace that is allocated when it is first needed. The zero value is empty.
type Room struct{ space []float64 }

// Take returns n numbers, with whatever the last taker left in them unless it had to grow.
func (r *Room) Take(n int) []float64 {
	if n > len(r.space) {
		r.space = make([]float64, max(n, len(r.space)*3/2))
	}
	return r.space[:n]
}

// link adds weight times one entry of a vector to another. A flat list of them has no turn for each row.
type link struct {
	row, column int32
	weight      float64
}

// Packed is a chain with its rows copied together. Where they are short and lie
// scattered among those of other actions, that saves most of the time of a step.
type Packed struct {
	cost  []float64
	links []link
}

// Pack copies the chain into room.
func (c *Chain) Pack(room *Room, pace *Pace) Packed {
	states, entries := len(c.Policy), c.Entries()
	space := room.Take(states + 2*entries)
	packed := Packed{space[:states], View[link](space[states:])[:0]}
	pace.Blocks(states, 2*entries+10*states, func(from, to int) { c.pack(&packed, int64(from), int64(to)) })
	return packed
}

func (c *Chain) pack(packed *Packed, from, to int64) {
	m, actions, discount, out, count := c.P, c.actions(), c.Discount, offset(packed.links, 0), int64(len(packed.links))
	for s := from; s < to; s++ {
		pair := s*actions + int64(c.Policy[s])
		row := m.spanOf(pair)
		packed.cost[s] = c.Cost[pair]
		p, columns := row.start(offset(m.values, 0), offset(m.indices, 0))
		for k := range int64(row.length) {
			*(*link)(unsafe.Add(out, 16*(count+k))) = link{int32(s), int32(index(columns, k)), discount * number(p, k)}
		}
		count += int64(row.length)
	}
	packed.links = packed.links[:count]
}

// Step sets dst, which must not be v, to c + γ P v.
func (p Packed) Step(dst, v []float64, pace *Pace) {
	need(len(dst) == len(p.cost) && len(v) == len(dst))
	copy(dst, p.cost)
	follow(dst, v, p.links, pace)
}

// follow takes the links in turn, from v to dst.
func follow(dst, v []float64, links []link, pace *Pace) {
	pace.Blocks(len(links), len(links), func(from, to int) { followLinks(offset(dst, 0), offset(v, 0), offset(links, from), to-from) })
}

func followLinks(dst, v, at unsafe.Pointer, count int) {
	for ; count > 4; count, at = count-4, unsafe.Add(at, 64) {
		followLink(dst, v, at, 0)
		followLink(dst, v, at, 1)
		followLink(dst, v, at, 2)
		followLink(dst, v, at, 3)
	}
	for k := range int64(count) {
		followLink(dst, v, at, k)
	}
}

func followLink(dst, v, at unsafe.Pointer, k int64) {
	*(*float64)(unsafe.Add(dst, index(at, 4*k)*8)) += number(at, 2*k+1) * number(v, index(at, 4*k+1))
}
