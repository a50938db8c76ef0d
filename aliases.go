package lacuna

// Aliases lists all that [Options].Names calls an entity, in the order given. An unknown entity is a [NameError].
func (m *Model) Aliases(entity string) (names []string, err error) {
	err = m.read(func(c *contents) error {
		id, err := c.entity(entity)
		if err == nil && c.entityLabels != nil {
			names = c.entityLabels.given.of(id)
		}
		return err
	})
	return names, err
}
