Require Import Words Endings.

Print Assumptions Inner.inside. (* borrowed_fir_tree *)

Lemma reused : _oak b -> _tree b. Proof. entail. Qed.
Print Assumptions reused. (* borrowed_oak_tree *)
Fail Check Client.borrowed_oak_tree.
