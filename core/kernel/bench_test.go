package kernel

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
		quads, quadMeans := slices.Repeat([]Quad{{1, 2, 3, 4}}, m.Columns), make([]Quad, m.Distinct())
		perEntry("New", func() { New(rows, Options{}, nil) })
		perEntry("Means", func() { m.Means(means, v, nil) })
		perEntry("QuadMeans", func() { m.QuadMeans(quadMeans, quads, nil) })
	}
}

func BenchmarkTables(b *testing.B) {
	const pairs = 4096
	m, _ := New(randomRows(pairs, 1000, 3), Options{Normalize: true}, nil)
	table, dst := randomRows(1, pairs, pairs).Values, make([]float64, pairs)
	means := m.Gather(make([]float64, m.Distinct()))
	for name, width := range map[string]int{"4": 4, "8": 8, "512": 512} {
		best, first := make([]float64, pairs/width), make([]int32, pairs/width)
		RowMin(best, table)
		for job, work := range map[string]func(){
			"AddTo":       func() { means.AddTo(dst, table, 0) },
			"Subtract":    func() { Subtract(dst, table, table) },
			"RowMin":      func() { RowMin(best, table) },
			"FirstAtMost": func() { FirstAtMost(first, table, best) },
		} {
			b.Run(job+"/"+name, func(b *testing.B) {
				for b.Loop() {
					work()
				}
				b.ReportMetric(float64(b.Elapsed())/float64(b.N*pairs), "ns/pair")
			})
		}
	}
}
