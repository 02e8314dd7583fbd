package ambiguity

import (
	"mdpbounds/core/internal/vec"
	"mdpbounds/core/mdp"
)

// move is an edge of a state's hull: the least concave function of the distance d that lies
// above v at every state d away. Mass that makes it travels length further, and gains rate
// for each unit of that. A rate of 0 ends the hull.
type move struct {
	rate, length float64
	to           int32
	// next is the place of the following move among the knapsack's, or 0 until that is needed.
	next int32
}

// hulls finds the moves for one v at a time.
type hulls interface {
	// start sets each state's first move, and lists their rates.
	start(v, rates []float64, first []move)
	// after returns the move for mass from state s that has come as far as reached.
	after(s, reached int32) move
}

// knapsack maximises the mean of v within a Wasserstein distance of a law, by
// spending the radius on the moves with the best rates. All rows share the hulls.
type knapsack struct {
	hulls    hulls
	progress *mdp.Progress
	// moves holds each state's first move, then the end of every hull, then the moves found since.
	moves []move
	// rates holds the rates of the first moves.
	rates    []float64
	steepest float64
	queue    queue
	plan     plan
}

// plan sends the mass of a row's entry k to near[k], but for a share that goes to far[k].
type plan struct {
	near, far []int32
	share     float64
}

func newKnapsack(hulls hulls, states int, progress *mdp.Progress) *knapsack {
	return &knapsack{hulls: hulls, progress: progress, moves: make([]move, states+1, 2*states), rates: make([]float64, states)}
}

func (k *knapsack) aim(v []float64) {
	k.moves = k.moves[:len(v)+1]
	k.hulls.start(v, k.rates, k.moves)
	k.steepest = vec.MaxAbs(k.rates)
	k.progress.Spend(8 * len(v))
}

// rise is spend without the plan. For a short row, scanning it for each move is quicker than keeping a queue.
func (k *knapsack) rise(p Row, delta float64) (rise float64) {
	var rates ranking
	var places [shortRow]int32
	if len(p.Columns) > shortRow {
		return k.spend(p, delta)
	}
	for entry, s := range p.Columns {
		rates.set(entry, k.rates[s])
		places[entry&(shortRow-1)] = s
	}
	left := delta
	for range movesKept {
		entry := rates.greatest(len(p.Columns))
		best := &k.moves[places[entry]]
		if best.rate == 0 {
			return rise
		}
		spent, next := p.Probabilities[entry]*best.length, best.next
		if spent >= left {
			return rise + left*best.rate
		}
		if rise, left = rise+spent*best.rate, left-spent; next == 0 {
			next = k.extend(p.Columns[entry], places[entry])
		}
		rates.set(entry, k.moves[next].rate)
		places[entry] = next
	}
	return k.spend(p, delta)
}

const (
	// dualCost is about what the dual takes for each entry of a row, counted in moves.
	dualCost = 8
	// movesKept is the most moves that are stored for each state on a line.
	movesKept = 40
)

// spend returns the rise, and records the plan that attains it. On a line a hull may
// have an edge for every state, so there it turns to the dual after too many moves.
func (k *knapsack) spend(p Row, delta float64) float64 {
	k.plan = plan{near: append(k.plan.near[:0], p.Columns...), far: append(k.plan.far[:0], p.Columns...)}
	k.queue = k.queue[:0]
	for entry, s := range p.Columns {
		if k.rates[s] > 0 && p.Probabilities[entry] > 0 {
			k.queue = append(k.queue, offer{k.rates[s], int32(entry), s})
		}
	}
	k.queue.order()
	k.progress.Spend(16 * len(p.Columns))
	onLine, _ := k.hulls.(*lineHulls)
	rise, left := 0.0, delta
	for made := 0; len(k.queue) > 0 && left > 0; made++ {
		if onLine != nil && (made >= dualCost*len(p.Columns) || len(k.moves) > movesKept*len(k.rates)) {
			return onLine.spendByDual(p, delta, &k.plan, k.progress)
		}
		best := &k.queue[0]
		entry, chosen := best.entry, k.moves[best.place]
		spent := p.Probabilities[entry] * chosen.length
		if k.plan.far[entry] = chosen.to; spent > left {
			k.plan.share = left / spent
			return rise + left*chosen.rate
		}
		if k.plan.near[entry] = chosen.to; spent > 0 {
			rise, left = rise+spent*chosen.rate, left-spent
		}
		if chosen.next == 0 {
			chosen.next = k.extend(p.Columns[entry], best.place)
		}
		if best.place, best.rate = chosen.next, k.moves[chosen.next].rate; best.rate > 0 {
			k.queue.sink(0)
		} else {
			k.queue.dropBest()
		}
		k.progress.Spend(50)
	}
	return rise
}

// extend finds the move after the one at a place on the hull of state s, and returns its place.
func (k *knapsack) extend(s, place int32) int32 {
	next := int32(len(k.rates))
	if found := k.hulls.after(s, k.moves[place].to); found.rate > 0 {
		next, k.moves = int32(len(k.moves)), append(k.moves, found)
	}
	k.moves[place].next = next
	return next
}

// extreme appends the law that attains the rise.
func (k *knapsack) extreme(p Row, delta float64, out *Rows) {
	k.spend(p, delta)
	for entry, mass := range p.Probabilities {
		near, far := k.plan.near[entry], k.plan.far[entry]
		if near != far {
			out.Add(int(far), mass*k.plan.share)
			mass *= 1 - k.plan.share
		}
		out.Add(int(near), mass)
	}
	out.EndRow()
}
