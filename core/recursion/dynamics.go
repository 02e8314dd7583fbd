package recursion

import (
	"mdpbounds/core/dp"
	"mdpbounds/core/internal/roundoff"
	"mdpbounds/core/internal/sparse"
	"mdpbounds/core/internal/vec"
	"mdpbounds/core/mdp"
)

// Dynamics is the lecture's operator D, for the rows of some stages.
type Dynamics struct {
	schedule *Schedule
	stages   []*mdp.Stage
	// share is what a step moves a value by, as a share of its size: η, and the few sums around the product.
	share float64
	fused map[*Values]*fusedProduct
}

// Dynamics returns D for the stages. If their rows stand in for others that are rounded
// as well, rowError bounds that, as a share of each entry.
func (s *Schedule) Dynamics(stages []*mdp.Stage, rowError float64) *Dynamics {
	d := &Dynamics{schedule: s, stages: stages, fused: map[*Values]*fusedProduct{}}
	for _, stage := range stages {
		d.share = max(d.share, stage.Rounding()+rowError+16*roundoff.Unit)
	}
	return d
}

// Rounding returns the share of the values' size that covers the rounding of one step.
func (d *Dynamics) Rounding() float64 { return d.share }

func (d *Dynamics) stage() *mdp.Stage { return Current(d.schedule, d.stages) }

// Q returns the model operator on v: cost + D v_{t+1}, rounded to nearest.
func (d *Dynamics) Q(cost Table, v *Values) Table {
	future := d.newProduct(v, v, true)
	return d.schedule.Table(func(dst []float64, from, to int) {
		future.all().AddTo(dst, cost(from, to), from*d.schedule.model.Actions)
	})
}

// product is D v_{t+1}. It is taken at most once a stage, and only at the pairs that are needed.
type product struct {
	*Dynamics
	v *Values
	// together, if not nil, may take this product in one of its lanes.
	together *fusedProduct
	lane     int
	// fresh forbids reusing the last product.
	fresh bool

	alone            *dp.Dynamics
	policy           *dp.PolicyOperator
	means            sparse.Product
	allAt, followsAt int
}

// fusedProduct carries some values and up to three of their errors through the matrix in one pass.
type fusedProduct struct {
	lanes []*Values
	// full counts the lanes that are needed at every pair.
	full    int
	cache   dp.ProductCache
	next    []sparse.Quad
	means   []float64
	takenAt int
}

// worthFusing is the number of products that take longer than four together.
const worthFusing = 3

// newProduct returns D v, where v is errorOf itself or an error of it.
func (d *Dynamics) newProduct(v, errorOf *Values, full bool) *product {
	p := &product{Dynamics: d, v: v, allAt: -1, followsAt: -1}
	if v == errorOf && d.fused[v] == nil && !d.schedule.Stationary() {
		d.fused[v] = &fusedProduct{takenAt: -1}
	}
	if f := d.fused[errorOf]; f != nil && len(f.lanes) < len(sparse.Quad{}) {
		p.together, p.lane, f.lanes = f, len(f.lanes), append(f.lanes, v)
		if full {
			f.full++
		}
	}
	return p
}

// forget says that v has changed within a stage.
func (p *product) forget() { p.allAt, p.followsAt = -1, -1 }

func (p *product) isFused() bool { return p.together != nil && p.together.full >= worthFusing }

// all returns the product at every pair.
func (p *product) all() sparse.Product {
	s := p.schedule
	if p.allAt == s.Stage {
		return p.means
	}
	p.allAt = s.Stage
	if p.isFused() {
		p.means = p.stage().P.Gather(p.together.take(p.Dynamics, p.lane))
		return p.means
	}
	if p.alone == nil {
		if p.alone = dp.NewDynamics(s.model.Discount, s.Progress); !p.fresh {
			p.alone.ReuseProducts()
		}
	}
	p.means = p.alone.Apply(p.stage().P, p.v.Next)
	return p.means
}

// along sets dst to cost + the product, at the given action of each state from from on.
func (p *product) along(dst, cost []float64, actions []int32, from int) {
	s, width := p.schedule, p.schedule.model.Actions
	chosen := actions[from:][:len(dst)]
	if p.isFused() {
		means := p.all()
		for k, a := range chosen {
			dst[k] = cost[k*width+int(a)] + means.At((from+k)*width+int(a))
		}
		return
	}
	if p.policy == nil {
		if p.policy = dp.NewPolicyOperator(len(actions), s.model.Discount, s.Progress); !p.fresh {
			p.policy.ReuseProducts()
		}
	}
	if p.followsAt != s.Stage {
		p.policy.Apply(p.stage(), p.v.Next, actions)
		p.followsAt = s.Stage
	}
	for k, future := range p.policy.Future[from:][:len(dst)] {
		dst[k] = cost[k*width+int(chosen[k])] + future
	}
}

// take returns one lane's product.
func (f *fusedProduct) take(d *Dynamics, lane int) []float64 {
	s, matrix := d.schedule, d.stage().P
	meansOf := func(lane int) []float64 { return f.means[lane*matrix.Distinct():][:matrix.Distinct()] }
	if f.takenAt == s.Stage {
		return meansOf(lane)
	}
	f.takenAt = s.Stage
	var v [4][]float64
	for k := range v {
		v[k] = f.lanes[min(k, len(f.lanes)-1)].Next
	}
	if shifts, reusable := f.cache.Shifts(matrix, v[:]...); reusable {
		for k, shift := range shifts {
			vec.Shift(meansOf(k), meansOf(k), s.model.Discount*shift)
		}
		return meansOf(lane)
	}
	f.next, f.means = mdp.Resize(f.next, len(v[0])), mdp.Resize(f.means, 4*matrix.Distinct())
	sparse.Interleave(f.next, s.model.Discount, v[0], v[1], v[2], v[3])
	matrix.MulQuad(f.means, f.next, s.Progress)
	return meansOf(lane)
}
