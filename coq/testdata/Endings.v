Require Import Words.

Set Warnings "-undo-batch-mode".

Parameters _oak _elm _pine _birch _maple _willow _beech _fir _spruce _larch _poplar _tree : Entity -> Prop.

Lemma undone : _oak a -> _tree a.
Proof. entail. Undo. abduction. Restart. (abduction; fail) || (entail; fail) || entail. Qed.
Print Assumptions undone. (* borrowed_oak_tree *)

Lemma aborted : _elm a -> _tree a. Proof. entail. Abort.
Fail Check borrowed_elm_tree.

Lemma unfinished : _elm a -> _tree a. Proof. abduction. Fail Qed. auto. Time Qed.
Print Assumptions unfinished. (* borrowed_elm_tree *)

Definition transparent : _pine a -> _tree a. Proof. entail. Defined.
Print Assumptions transparent. (* borrowed_pine_tree *)
Goal transparent = transparent. unfold transparent. reflexivity. Qed.

Goal _birch a -> _tree a. entail. Save saved.
Print Assumptions saved. (* borrowed_birch_tree *)

Lemma abstracted : (_maple a -> _tree a) /\ 1 = 1. Proof. split; abstract entail. Qed.
Print Assumptions abstracted. (* borrowed_maple_tree *)
Fail Check abstracted_subproof.

Definition in_a_term : _willow a -> _tree a := ltac:(entail).
Print Assumptions in_a_term. (* borrowed_willow_tree *)

Definition borrowed_beech_tree := 0.
Lemma name_taken : _beech a -> _tree a. Proof. entail. Qed.
Print Assumptions name_taken. (* borrowed_beech_tree0 *)

Section Using.
  Hypothesis larch : _larch a.
  Lemma in_section : _tree a. Proof using larch. entail. Qed.
End Using.
Print Assumptions in_section. (* borrowed_larch_tree *)

Require Coq.Program.Tactics.
Program Definition obliged (_ : _poplar a) : { x | _tree x } := exist _ a _.
Next Obligation. entail. Qed.
Print Assumptions obliged. (* borrowed_poplar_tree *)

Polymorphic Lemma polymorphic (A : Type) : A -> _oak a -> _tree a. Proof. entail. Qed.

Lemma given_up : (_oak a -> _tree a) /\ False. Proof. split; [ entail | admit ]. Fail Qed. Abort.

Module Inner.
  Lemma inside : _fir a -> _tree a. Proof. entail. Qed.
End Inner.

Lemma admitted : _spruce a -> _tree a. Proof. abduction. Admitted.
Lemma after_admitted : _spruce b -> _tree b. Proof. entail. Qed.
Print Assumptions after_admitted. (* borrowed_spruce_tree *)

Lemma ill_formed : forall n : nat, _oak a -> _tree b.
Proof. abduction. fix again 1. exact again. Fail Qed. Abort.
