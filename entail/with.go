package entail

// With is a prover with other options that shares this one's knowledge, so that no lexicon is opened again.
func (p *Prover) With(opt Options) (*Prover, error) {
	opt.Knowledge, opt.Meanings = "none", nil
	other, err := New(opt)
	if err != nil {
		return nil, err
	}
	other.knowledge = p.knowledge
	return other, nil
}
