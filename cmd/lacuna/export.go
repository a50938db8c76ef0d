package main

import (
	"cmp"
	"strings"

	"github.com/lacuna/lacuna"
)

type exportCommand struct {
	Model  string               `arg:"" help:"A saved model."`
	Output string               `short:"o" required:"" placeholder:"PATH" help:"The file to write, or a folder for npy and projector."`
	Format *lacuna.ExportFormat `enum:"safetensors,npy,word2vec,projector,rules" placeholder:"FORMAT" help:"safetensors, npy, word2vec, projector or rules. By default it follows the extension: .safetensors, .npy, .vec or .txt, .tsv, .rules."`
}

func (c *exportCommand) Run(out *console) error {
	if err := refuseToReplace(c.Output, c.Model); err != nil {
		return err
	}
	return threadsFlag{}.withModel(c.Model, out, func(model *lacuna.Model) error {
		paths, err := model.Export(c.Output, *cmp.Or(c.Format, new(lacuna.ExportFormat)))
		if err == nil {
			out.note("wrote " + strings.Join(paths, ", "))
		}
		return err
	})
}
