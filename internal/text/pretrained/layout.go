package pretrained

import "fmt"

// layout is what sets an architecture apart: mostly the names of its weights.
type layout struct {
	prefix, layers                          string
	query, key, value, merge, attentionNorm string
	widen, narrow, outputNorm               string

	hasSegments, afterPadding, hasDistanceBias bool
}

func layoutOf(modelType string) (layout, error) {
	l := layout{
		prefix: modelType + ".", layers: "encoder.layer",
		query: "attention.self.query", key: "attention.self.key", value: "attention.self.value",
		merge: "attention.output.dense", attentionNorm: "attention.output.LayerNorm",
		widen: "intermediate.dense", narrow: "output.dense", outputNorm: "output.LayerNorm",
	}
	switch modelType {
	case "bert":
		l.hasSegments = true
	case "roberta", "xlm-roberta":
		l.prefix, l.hasSegments, l.afterPadding = "roberta.", true, true
	case "mpnet":
		l.query, l.key, l.value = "attention.attn.q", "attention.attn.k", "attention.attn.v"
		l.merge, l.attentionNorm = "attention.attn.o", "attention.LayerNorm"
		l.afterPadding, l.hasDistanceBias = true, true
	case "distilbert":
		l.layers = "transformer.layer"
		l.query, l.key, l.value = "attention.q_lin", "attention.k_lin", "attention.v_lin"
		l.merge, l.attentionNorm = "attention.out_lin", "sa_layer_norm"
		l.widen, l.narrow, l.outputNorm = "ffn.lin1", "ffn.lin2", "output_layer_norm"
	default:
		return l, fmt.Errorf("the model_type %q is not supported, only bert, distilbert, roberta, xlm-roberta and mpnet", modelType)
	}
	return l, nil
}
