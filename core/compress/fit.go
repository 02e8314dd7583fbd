package compress

import (
	"math"

	"mdpbounds/core/internal/vec"
)

// fit returns a small tree that loses at most target on the samples or, failing that, the best found with most leaves.
//
// It grows a tree that is too large. It then drops the cheapest leaf, one at a time, and moves
// the cuts to suit those that are left, as in tree alternating optimisation (TAO).
func (s *samples) fit(target float64, most int) *node {
	root := s.grow(vec.Counting(len(s.losses)/s.actions), target/overgrowth, 2*most+8)
	s.polish(root)
	for !root.isLeaf() {
		earlier, leaves := root.clone(), root.leaves()
		if s.prune(root); leaves <= most+1 || root.loss > target/2 {
			s.polish(root)
		}
		if root.loss > target && leaves <= most {
			return earlier
		}
	}
	return root
}

// overgrowth is how far below the target a tree is grown, so that pruning has a choice.
const overgrowth = 6

// impurity is a smooth minimum of the actions' losses. With two actions it is Gini's. The
// minimum itself would see no gain in the first cut of a staircase, which changes no action.
func impurity(losses []float64) float64 {
	sum := 0.0
	for _, loss := range losses {
		sum += 1 / loss
	}
	return 1 / sum
}

// grow splits the leaf that gains the most, until the tree loses at most target or has most leaves.
func (s *samples) grow(points []int32, target float64, most int) *node {
	type offer struct {
		leaf *node
		split
		gain float64
	}
	offerOf := func(n *node) offer {
		whole := 0.0
		totals := make([]float64, s.actions)
		best := s.bestSplit(n.points, s.actions, func(at int) []float64 { return s.lossesAt(n.points[at]) }, func(below, above []float64) float64 {
			if whole == 0 {
				add(totals, below)
				add(totals, above)
				whole = impurity(totals)
			}
			return impurity(below) + impurity(above)
		})
		// A leaf cannot gain more than it loses, however impure the actions that it does not take.
		return offer{n, best, min(n.loss, whole-best.score+n.loss/16)}
	}
	root := new(s.leaf(points))
	offers := []offer{offerOf(root)}
	for len(offers) < most {
		loss, at := 0.0, 0
		for i, o := range offers {
			if loss += o.leaf.loss; o.gain > offers[at].gain {
				at = i
			}
		}
		best := offers[at]
		if loss <= target || !(best.gain > 0) {
			break
		}
		n := best.leaf
		n.axis, n.cut = best.axis, best.cut
		below, above := s.partition(n)
		n.below, n.above = new(s.leaf(below)), new(s.leaf(above))
		offers[at] = offerOf(n.below)
		offers = append(offers, offerOf(n.above))
	}
	return root
}

// polish improves each node with the others held still, until that gains little.
func (s *samples) polish(root *node) {
	for earlier := math.Inf(1); ; earlier = root.loss {
		if s.settle(root, root.points, true); root.loss >= 0.99*earlier {
			return
		}
	}
}

// settle sends points down from a node, and gives each leaf its best action. With move, each node takes its best cut first.
func (s *samples) settle(n *node, points []int32, move bool) {
	if n.isLeaf() {
		*n = s.leaf(points)
		return
	}
	if n.points = points; move {
		s.moveCut(n)
	}
	below, above := s.partition(n)
	switch {
	case len(below) == 0:
		*n = *n.above
		s.settle(n, points, move)
	case len(above) == 0:
		*n = *n.below
		s.settle(n, points, move)
	default:
		s.settle(n.below, below, move)
		s.settle(n.above, above, move)
		n.loss = n.below.loss + n.above.loss
	}
}

// moveCut gives a node the cut that best shares its points between its two subtrees as they are.
func (s *samples) moveCut(n *node) {
	losses := make([]float64, 0, 2*len(n.points))
	var caring []int32
	current := 0.0
	for _, i := range n.points {
		below, above := s.lossUnder(n.below, i), s.lossUnder(n.above, i)
		if below == above {
			continue
		}
		caring, losses = append(caring, i), append(losses, below, above)
		if s.point(i)[n.axis] < n.cut {
			current += below
		} else {
			current += above
		}
	}
	best := s.bestSplit(caring, 2, func(at int) []float64 { return losses[2*at:][:2] }, func(below, above []float64) float64 { return below[0] + above[1] })
	if best.score < current*(1-1e-9) {
		n.axis, n.cut = best.axis, best.cut
	}
}

// prune drops the leaf whose points lose least by going to its sibling.
func (s *samples) prune(root *node) {
	var parent, heir *node
	least := math.Inf(1)
	consider := func(n, leaf, sibling *node) {
		if !leaf.isLeaf() {
			return
		}
		rise := -leaf.loss
		for _, i := range leaf.points {
			rise += s.lossUnder(sibling, i)
		}
		if sibling.isLeaf() {
			rise = s.leaf(n.points).loss - n.loss
		}
		if rise < least {
			least, parent, heir = rise, n, sibling
		}
	}
	root.walk(func(n *node) {
		if !n.isLeaf() {
			consider(n, n.below, n.above)
			consider(n, n.above, n.below)
		}
	})
	points := parent.points
	*parent = *heir
	s.settle(parent, points, false)
	root.total()
}

// total brings the losses of the nodes above the leaves up to date.
func (n *node) total() float64 {
	if !n.isLeaf() {
		n.loss = n.below.total() + n.above.total()
	}
	return n.loss
}

func (n *node) leaves() int {
	if n.isLeaf() {
		return 1
	}
	return n.below.leaves() + n.above.leaves()
}

// clone copies the tree, without its points.
func (n *node) clone() *node {
	copied := *n
	if copied.points = nil; !n.isLeaf() {
		copied.below, copied.above = n.below.clone(), n.above.clone()
	}
	return &copied
}
