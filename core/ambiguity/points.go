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
	gauging   *pointHulls
}

// cell is a box that holds order[from:to]. Its halves are the next box and the box second, which is 0 in a leaf.
type cell struct{ from, to, second int }

type extent struct{ middle, radius float64 }

const leafSize = 12

func newPoints(coordinates []float64, dimension int, closest *closestPair, progress *mdp.Progress) *points {
	p := &points{coordinates: coordinates, dimension: dimension, order: vec.Counting(len(coordinates) / dimension), progress: progress}
	p.transport = transport{between: p.between, progress: progress}
	p.divide(0, len(p.order))
	for k := 0; k < len(p.order) && closest.distance > 0; k++ {
		p.findCloser(closest, p.order[k], 0)
		progress.Spend(500)
	}
	return p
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

// findCloser considers s with each other state in box b that may be nearer to it than the closest pair.
func (p *points) findCloser(closest *closestPair, s int32, b int) {
	for i, side := range p.extents(b) {
		if math.Abs(p.at(s)[i]-side.middle)-side.radius > closest.distance {
			return
		}
	}
	within := p.boxes[b]
	if within.second != 0 {
		p.findCloser(closest, s, b+1)
		p.findCloser(closest, s, within.second)
		return
	}
	for _, k := range p.order[within.from:within.to] {
		if k != s {
			closest.consider(s, k, p.between(s, k))
		}
	}
}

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
