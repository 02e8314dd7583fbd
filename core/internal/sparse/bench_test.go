package sparse

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func randomRows(count, columns, perRow int) Rows {
	random := rand.New(rand.NewPCG(1, 2))
	rows := Rows{Columns: columns}
	for range count {
		for k := range perRow {
			band := columns / perRow
			rows.Add(k*band+random.IntN(band), 0.01+random.Float64())
		}
		rows.EndRow()
	}
	return rows
}

func BenchmarkProducts(b *testing.B) {
	for name, rows := range map[string]Rows{
		"dense": randomRows(4000, 500, 500), "sparse10": randomRows(80000, 10000, 10), "sparse3": randomRows(40000, 10000, 3),
	} {
		m, _ := New(rows, Options{Normalize: true}, nil)
		perEntry := func(job string, work func()) {
			b.Run(name+"/"+job, func(b *testing.B) {
				for b.Loop() {
					work()
				}
				b.ReportMetric(float64(b.Elapsed())/float64(b.N*m.Entries()), "ns/entry")
			})
		}
		v, means := slices.Repeat([]float64{1}, m.Columns), make([]float64, m.Distinct())
		quads, quadMeans := slices.Repeat([]Quad{{1, 2, 3, 4}}, m.Columns), make([]float64, 4*m.Distinct())
		perEntry("New", func() { New(rows, Options{}, nil) })
		perEntry("MulVec", func() { m.MulVec(means, v, nil) })
		perEntry("MulQuad", func() { m.MulQuad(quadMeans, quads, nil) })
	}
}
