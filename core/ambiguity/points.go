package ambiguity

import (
	"math"

	"mdpbounds/core/internal/vec"
	"mdpbounds/core/mdp"
)

// points lie in two or more dimensions, in a tree of boxes that lets a search pass most of them over.
type points struct {
	coordinates []float64
	dimension   int
	// order lists the states so that those of each box are together.
	order []int32
	boxes []cell
	// axes holds dimension entries for each box.
	axes      []extent
	progress  *mdp.Progress
	transport transport
	apart     float64
	gauging   *pointHulls
}

// cell is a box that holds order[from:to]. Its halves are the next box and the box second, which is 0 in a leaf.
type cell struct{ from, to, second int }

type extent struct{ middle, radius float64 }

const leafSize = 12

func newPoints(coordinates []float64, dimension int, progress *mdp.Progress) (ground, error) {
	p := &points{coordinates: coordinates, dimension: dimension, order: vec.Counting(len(coordinates) / dimension), progress: progress}
	p.transport = transport{between: p.between, progress: progress}
	p.divide(0, len(p.order))
	p.apart = math.Inf(1)
	for _, s := range p.order {
		if k := p.nearer(s, 0); p.apart == 0 {
			return nil, coincide("positions", s, k)
		}
		progress.Spend(500)
	}
	return p, nil
}

func (p *points) at(s int32) []float64 { return p.coordinates[int(s)*p.dimension:][:p.dimension] }

func (p *points) extents(b int) []extent { return p.axes[b*p.dimension:][:p.dimension] }

func (p *points) between(j, k int32) float64 {
	sum, there := 0.0, p.at(k)
	for i, x := range p.at(j) {
		sum += (x - there[i]) * (x - there[i])
	}
	return math.Sqrt(sum)
}

// divide adds the box of order[from:to], and halves it along its longest side.
func (p *points) divide(from, to int) {
	b, states, longest := len(p.boxes), p.order[from:to], 0
	p.boxes = append(p.boxes, cell{from: from, to: to})
	for i := range p.dimension {
		least, greatest := math.Inf(1), math.Inf(-1)
		for _, s := range states {
			least, greatest = min(least, p.at(s)[i]), max(greatest, p.at(s)[i])
		}
		middle := (least + greatest) / 2
		p.axes = append(p.axes, extent{middle, max(greatest-middle, middle-least)})
		if sides := p.axes[b*p.dimension:]; sides[i].radius > sides[longest].radius {
			longest = i
		}
		p.progress.Spend(10 * len(states))
	}
	if len(states) > leafSize {
		vec.SortBy(states, func(s int32) float64 { return p.coordinates[int(s)*p.dimension+longest] }, p.progress)
		p.divide(from, (from+to)/2)
		p.boxes[b].second = len(p.boxes)
		p.divide((from+to)/2, to)
	}
}

// nearer lowers apart to the distance from s of any other state in box b, and returns the last that did so.
func (p *points) nearer(s int32, b int) (found int32) {
	for i, side := range p.extents(b) {
		if math.Abs(p.at(s)[i]-side.middle)-side.radius > p.apart {
			return 0
		}
	}
	within := p.boxes[b]
	if within.second != 0 {
		if found = p.nearer(s, b+1); p.apart == 0 {
			return found
		}
		return p.nearer(s, within.second)
	}
	for _, k := range p.order[within.from:within.to] {
		if d := p.between(s, k); k != s && d < p.apart {
			p.apart, found = d, k
		}
	}
	return found
}

func (p *points) closest() float64 { return p.apart }

func (p *points) gauge(v []float64) float64 {
	if p.gauging == nil {
		p.gauging = p.newHulls().(*pointHulls)
	}
	h := p.gauging
	h.survey(v)
	var best move
	for _, s := range p.order {
		best = h.improve(s, s, best)
	}
	return best.rate
}

func (p *points) distance(_, _ Row, excess *signed) float64 { return p.transport.cheapest(excess) }
