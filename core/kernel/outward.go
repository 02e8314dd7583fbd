package kernel

import "slices"

// arrival says that source can move to a state, and where that state's previous arrival is. The 0th ends every list.
type arrival struct{ source, previous int32 }

// Outward reorders the states, farthest first, by the fewest moves to the last of them. Those
// that cannot get there are ordered likewise, by the last of their own. A row whose cost is
// infinite is no move. space needs a number for each state.
func (c *Chain) Outward(states []int32, space []float64, room *Room, pace *Pace) {
	n, work := len(states), 3*c.P.entries/len(c.P.spans)*len(c.Cost)
	need(n == len(c.Policy) && len(space) >= n)
	latest, queue := View[int32](space)[:n], View[int32](space)[n:n:2*n]
	clear(latest)
	arrivals := append(View[arrival](room.Take(max(1, len(room.space))))[:0], arrival{source: -1})
	pace.Blocks(n, work, func(from, to int) { arrivals = c.listArrivals(arrivals, latest, int64(from), int64(to)) })

	// A state that is reached has its latest arrival complemented.
	for k, next := n-1, 0; next < n; k-- {
		if s := states[k]; latest[s] >= 0 {
			latest[s], queue = ^latest[s], append(queue, s)
		}
		for ; next < len(queue); next++ {
			met := 2
			for at := ^latest[queue[next]]; at > 0; at, met = arrivals[at].previous, met+1 {
				if s := arrivals[at].source; latest[s] >= 0 {
					latest[s], queue = ^latest[s], append(queue, s)
				}
			}
			pace.Spend(5 * met)
		}
	}
	copy(states, queue)
	slices.Reverse(states)
}

func (c *Chain) listArrivals(arrivals []arrival, latest []int32, from, to int64) []arrival {
	m, actions, heads := c.P, c.actions(), offset(latest, 0)
	for s := from; s < to; s++ {
		for pair := s * actions; pair < (s+1)*actions; pair++ {
			if c.Cost[pair] > 0x1p1023 {
				continue
			}
			row, count := m.spanOf(pair), len(arrivals)
			if count+int(row.length) > cap(arrivals) {
				arrivals = withRoom(arrivals, count+int(row.length))
			}
			p, columns := row.start(offset(m.values, 0), offset(m.indices, 0))
			for k := range int64(row.length) {
				// Each entry is written, and kept only if it is news, which needs no branch.
				j := index(columns, k)
				at := index(heads, j)
				news := int64(flag(index(offset(arrivals, int(at)), 0) != s) & flag(j != s) & flag(number(p, k) > 0))
				*(*arrival)(offset(arrivals, count)) = arrival{int32(s), int32(at)}
				*(*int32)(offset(latest, int(j))) = int32(at + (int64(count)-at)*news)
				count += int(news)
			}
			arrivals = arrivals[:count]
		}
	}
	return arrivals
}
