package nn

import "testing"

func slowDense(weights []table, x table) table {
	output := make(table, len(x))
	for i, row := range x {
		for j, sum := range weights[1][0] {
			for k, v := range row {
				sum += v * weights[0][j][k]
			}
			output[i] = append(output[i], sum)
		}
	}
	return output
}

func denseTrainee(d *Dense, rows int) trainee {
	return trainee{rows, d.In, d.NewWeights, d.Forward, d.Backward, slowDense, false}
}

func TestDenseMatchesItsTwin(t *testing.T) {
	for _, d := range []*Dense{{In: 1, Out: 1}, {In: 7, Out: 19}, {In: 35, Out: 2}} {
		for _, rows := range []int{14, 0, 1} {
			denseTrainee(d, rows).checkOutput(t)
			denseTrainee(d, rows).checkGradients(t, 1)
		}
	}
}

func TestDenseIgnoresThreads(t *testing.T) {
	denseTrainee(&Dense{In: 45, Out: 77}, 301).checkThreads(t)
}
