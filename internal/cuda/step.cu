// The kernels of a training step. step.go mirrors the structs. A block takes one case or one row, and a thread a pair of
// its numbers, half a vector apart as a complex number's parts are. No sum is atomic, so a run is repeatable.

typedef unsigned short bf16;

struct Case { const float *left; int first, last, start, end, answers; float weight; };
struct Move { const float *row; long long mirrored; };

struct Term {
	const Case *cases;
	const Move *moves;
	const int *own, *ownColumns, *sharedRows;
	const float *candidates, *logShares, *factors;
	float *queries, *befores, *ownScores, *scores, *losses, *byQueries, *byLefts, *byMoves;
	bf16 *roundQueries, *roundShared, *pulls;
	int *fault;
	int floats, depth, shared, width, complex, logistic;
	float offset, mean;
};

struct Part { const float *source, *pull; float facts, unused; };

struct Update {
	float *weights, *squares, *means;
	bf16 *rounded;
	const bf16 *dense[2];
	const int *rows, *starts;
	const Part *parts;
	int *fault;
	int floats, depth, complex, rowwise;
	float n3, l2, rate, unused;
};

struct Mean { float *mean; const float *latest; long long size; float share, unused; };

#define LOWEST -1e30f
#define EXCLUDED __int_as_float(0xff800000)
#define EACH_PAIR(k, floats) for (int k = threadIdx.x; k < (floats + 1) / 2; k += blockDim.x)

__device__ bf16 narrow(float x) {
	bf16 rounded;
	asm("cvt.rn.bf16.f32 %0, %1;" : "=h"(rounded) : "f"(x));
	return rounded;
}

__device__ float widen(float x) { return x; }
__device__ float widen(bf16 x) { return __uint_as_float((unsigned)x << 16); }
__device__ void put(float *place, float x) { *place = x; }
__device__ void put(bf16 *place, float x) { *place = narrow(x); }

template <class T> __device__ float2 load(const T *vector, int k, int floats) {
	int second = k + (floats + 1) / 2;
	return {widen(vector[k]), second < floats ? widen(vector[second]) : 0};
}

template <class T> __device__ void store(T *vector, int k, int floats, float2 x) {
	int second = k + (floats + 1) / 2;
	put(vector + k, x.x);
	if (second < floats) put(vector + second, x.y);
}

template <class T> __device__ T *row(T *matrix, int number, int stride) { return matrix + (long long)number * stride; }

__device__ float2 plus(float2 a, float times, float2 b) { return {a.x + times * b.x, a.y + times * b.y}; }

__device__ float2 mirror(float2 x, bool wanted) { return {x.x, wanted ? -x.y : x.y}; }

__device__ float2 apply(float2 a, float2 b, bool complex) {
	return complex ? float2{a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x} : float2{a.x * b.x, a.y * b.y};
}

__device__ float2 argument(const Term &t, int move, int k) {
	return mirror(load(t.moves[move].row, k, t.floats), t.complex && t.moves[move].mirrored);
}

struct Add { __device__ float operator()(float a, float b) const { return a + b; } };
struct Max { __device__ float operator()(float a, float b) const { return fmaxf(a, b); } };

template <class Op> __device__ float overWarp(float x, Op op) {
	for (int gap = 16; gap > 0; gap /= 2) x = op(x, __shfl_xor_sync(~0u, x, gap));
	return x;
}

template <class Op> __device__ float overBlock(float x, Op op, float neutral) {
	__shared__ float warps[32];
	x = overWarp(x, op);
	__syncthreads();
	if (threadIdx.x % 32 == 0) warps[threadIdx.x / 32] = x;
	__syncthreads();
	return overWarp(threadIdx.x % 32 < blockDim.x / 32 ? warps[threadIdx.x % 32] : neutral, op);
}

// gather rounds rows of the candidates for the products; all of them, without sharedRows.
extern "C" __global__ void gather(const Term t) {
	const float *from = row(t.candidates, t.sharedRows ? t.sharedRows[blockIdx.x] : blockIdx.x, t.floats);
	EACH_PAIR(k, t.floats) store(row(t.roundShared, blockIdx.x, t.depth), k, t.floats, load(from, k, t.floats));
}

// ask makes a case's query and scores its own candidates.
extern "C" __global__ void ask(const Term t) {
	const Case c = t.cases[blockIdx.x];
	float *query = row(t.queries, blockIdx.x, t.depth);
	EACH_PAIR(k, t.floats) {
		float2 x = load(c.left, k, t.floats);
		for (int move = c.first; move < c.last; move++) {
			store(row(t.befores, move, t.depth), k, t.floats, x);
			x = apply(x, argument(t, move, k), t.complex);
		}
		store(query, k, t.floats, x);
		store(row(t.roundQueries, blockIdx.x, t.depth), k, t.floats, x);
	}
	__syncthreads();
	for (int j = c.start + threadIdx.x / 32; j < c.end; j += blockDim.x / 32) {
		const float *candidate = row(t.candidates, t.own[j], t.floats);
		float sum = 0;
#pragma unroll 16
		for (int k = threadIdx.x % 32; k < t.floats; k += 32) sum += query[k] * candidate[k];
		sum = overWarp(sum, Add());
		if (threadIdx.x % 32 == 0) t.ownScores[j] = sum;
	}
}

// A Quad is four of a case's scores against the shared candidates.
struct alignas(16) Quad { float at[4]; };
struct alignas(8) RoundQuad { bf16 at[4]; };

#define EACH_QUAD(column) for (int column = 4 * threadIdx.x; column < t.width; column += 4 * blockDim.x)
#define EACH_OWN(j) for (int j = c.start + threadIdx.x; j < c.end; j += blockDim.x)

__device__ Quad scoresAt(const Term &t, int column) {
	Quad q = *(const Quad *)(row(t.scores, blockIdx.x, t.width) + column);
	for (int i = 0; i < 4; i++) {
		if (column + i >= t.shared) q.at[i] = EXCLUDED;
		else if (t.logShares) q.at[i] += t.logShares[column + i];
	}
	return q;
}

template <class Pull> __device__ void setPulls(const Term &t, Pull pull) {
#pragma unroll 4
	EACH_QUAD(column) {
		Quad q = scoresAt(t, column);
		*(RoundQuad *)(row(t.pulls, blockIdx.x, t.width) + column) = {narrow(pull(q.at[0])), narrow(pull(q.at[1])), narrow(pull(q.at[2])), narrow(pull(q.at[3]))};
	}
}

// softmax and logistic give this thread's part of the loss, before the case's weight.
__device__ float softmax(const Term &t, const Case &c) {
	float highest = LOWEST, sum = 0, loss = 0;
	auto raise = [&](float score) {
		if (score > highest) sum *= __expf(highest - score), highest = score;
	};
#pragma unroll 4
	EACH_QUAD(column) {
		Quad q = scoresAt(t, column);
		raise(fmaxf(fmaxf(q.at[0], q.at[1]), fmaxf(q.at[2], q.at[3])));
		for (float score : q.at) sum += __expf(score - highest);
	}
	EACH_OWN(j) {
		raise(t.ownScores[j]);
		sum += __expf(t.ownScores[j] - highest);
	}
	float top = overBlock(highest, Max(), LOWEST);
	float logTotal = top + logf(overBlock(sum * __expf(highest - top), Add(), 0));
	auto pull = [&](float score) { return c.weight * c.answers * __expf(score - logTotal); };
	setPulls(t, pull);
	EACH_OWN(j) {
		float score = t.ownScores[j];
		bool answer = j - c.start < c.answers;
		if (answer) loss += logTotal - score;
		t.ownScores[j] = pull(score) - (answer ? c.weight : 0);
	}
	return loss;
}

__device__ float logistic(const Term &t, const Case &c) {
	float loss = 0;
	auto pull = [&](float score, float times) {
		loss += times * (fmaxf(score, 0) + log1pf(__expf(-fabsf(score))));
		return c.weight * times / (1 + __expf(-score));
	};
	setPulls(t, [&](float score) { return pull(score + t.offset, t.mean); });
	EACH_OWN(j) {
		float sign = j - c.start < c.answers ? -1 : 1;
		t.ownScores[j] = sign * pull(sign * (t.ownScores[j] + t.offset), 1);
	}
	return loss;
}

// judge turns a case's scores into pulls.
extern "C" __global__ void judge(const Term t) {
	const Case c = t.cases[blockIdx.x];
	EACH_OWN(j) if (t.ownColumns[j] >= 0) row(t.scores, blockIdx.x, t.width)[t.ownColumns[j]] = EXCLUDED;
	__syncthreads();
	float loss = c.weight * overBlock(t.logistic ? logistic(t, c) : softmax(t, c), Add(), 0);
	if (threadIdx.x == 0) t.losses[blockIdx.x] = loss;
	if (!isfinite(loss)) *t.fault = 1;
}

// reweigh multiplies a case's pulls by its factor.
extern "C" __global__ void reweigh(const Term t) {
	const Case c = t.cases[blockIdx.x];
	bf16 *pulls = row(t.pulls, blockIdx.x, t.width);
	for (int column = threadIdx.x; column < t.shared; column += blockDim.x) pulls[column] = narrow(t.factors[blockIdx.x] * widen(pulls[column]));
	EACH_OWN(j) t.ownScores[j] *= t.factors[blockIdx.x];
}

// derive adds the own candidates to a query's gradient, and takes that back through the operator.
extern "C" __global__ void derive(const Term t) {
	const Case c = t.cases[blockIdx.x];
	EACH_PAIR(k, t.floats) {
		float2 g = load(row(t.byQueries, blockIdx.x, t.depth), k, t.floats);
#pragma unroll 4
		for (int j = c.start; j < c.end; j++) g = plus(g, t.ownScores[j], load(row(t.candidates, t.own[j], t.floats), k, t.floats));
		for (int move = c.last - 1; move >= c.first; move--) {
			float2 byMove = apply(g, mirror(load(row(t.befores, move, t.depth), k, t.floats), t.complex), t.complex);
			store(row(t.byMoves, move, t.depth), k, t.floats, mirror(byMove, t.complex && t.moves[move].mirrored));
			g = apply(g, mirror(argument(t, move, k), t.complex), t.complex);
		}
		store(row(t.byLefts, blockIdx.x, t.depth), k, t.floats, g);
	}
}

// gradient sums the parts of this block's row, and adds the penalty's.
__device__ float2 gradient(const Update &u, int k, float2 w) {
	float2 g = {0, 0};
	float facts = 0;
	for (const bf16 *dense : u.dense) if (dense) g = plus(g, 1, load(row(dense, blockIdx.x, u.depth), k, u.floats));
	int end = u.starts[blockIdx.x + 1];
#pragma unroll 4
	for (int i = u.starts[blockIdx.x]; i < end; i++) {
		const Part p = u.parts[i];
		g = plus(g, p.pull ? *p.pull : 1, load(p.source, k, u.floats));
		facts += p.facts;
	}
	if (facts == 0) return g;
	float modulus = sqrtf(w.x * w.x + w.y * w.y);
	float2 size = u.complex ? float2{modulus, modulus} : float2{fabsf(w.x), fabsf(w.y)};
	return plus(g, facts, {(3 * u.n3 * size.x + 2 * u.l2) * w.x, (3 * u.n3 * size.y + 2 * u.l2) * w.y});
}

// update takes one step of the optimiser on a row.
extern "C" __global__ void update(const Update u) {
	int number = u.rows ? u.rows[blockIdx.x] : blockIdx.x;
	float *weights = row(u.weights, number, u.floats), rowSquares = 0;
	if (u.rowwise) {
		float before = u.squares[number];
		EACH_PAIR(k, u.floats) {
			float2 g = gradient(u, k, load(weights, k, u.floats));
			rowSquares += g.x * g.x + g.y * g.y;
		}
		rowSquares = before + overBlock(rowSquares, Add(), 0) / u.floats;
		if (threadIdx.x == 0) u.squares[number] = rowSquares;
	}
	EACH_PAIR(k, u.floats) {
		float2 w = load(weights, k, u.floats);
		float2 s = u.rowwise ? float2{rowSquares, rowSquares} : load(row(u.squares, number, u.floats), k, u.floats);
		float2 g = gradient(u, k, w);
		float floor = 1e-20f;
		if (u.means) {
			float2 m = load(row(u.means, number, u.floats), k, u.floats);
			s = plus(s, 0.001f, {g.x * g.x - s.x, g.y * g.y - s.y});
			g = plus(m, 0.1f, plus(g, -1, m));
			store(row(u.means, number, u.floats), k, u.floats, g);
			floor = 1e-16f;
		} else if (!u.rowwise) {
			s = plus(s, 1, {g.x * g.x, g.y * g.y});
		}
		if (!u.rowwise) store(row(u.squares, number, u.floats), k, u.floats, s);
		w = plus(w, -u.rate, {g.x * rsqrtf(s.x + floor), g.y * rsqrtf(s.y + floor)});
		store(weights, k, u.floats, w);
		if (u.rounded) store(row(u.rounded, number, u.depth), k, u.floats, w);
		if (!(fabsf(w.x) + fabsf(w.y) < 1e6f)) *u.fault = 1;
	}
}

// average takes a mean a share of the way to the latest numbers.
extern "C" __global__ void average(const Mean m) {
	long long i = (long long)blockIdx.x * blockDim.x + threadIdx.x;
	if (i < m.size) m.mean[i] += m.share * (m.latest[i] - m.mean[i]);
}
