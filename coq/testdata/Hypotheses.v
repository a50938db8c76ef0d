Require Import Words.

Lemma named : forall x, _dog x -> _hot x -> ~ _cold x /\ _animal x.
Proof.
  intros x dog hot. abduction.
  assert_fails abduction.
  split; [ exact (borrowed_hot_not_cold x hot) | exact (borrowed_dog_animal x dog) ].
Qed.
Print Assumptions named. (* borrowed_dog_animal borrowed_hot_not_cold *)

Lemma unused : _puppy a -> _parent a -> _child b -> _dog a.
Proof. abduction. auto. Qed.
Print Assumptions unused. (* borrowed_puppy_dog *)
Fail Check borrowed_parent_not_child.

Lemma tried : _puppy a -> _hot b -> _cold a -> _dog a.
Proof. abduction. firstorder. Qed.
Print Assumptions tried. (* borrowed_puppy_dog *)

Goal _piano a -> _dog a. Fail abduction. try abduction. Abort.
Goal _animal a -> _dog a. Fail abduction. Abort.
Goal ~ _animal a -> ~ _dog a. abduction. auto. Qed.

(* No axiom is declared about what could later be anything, or is already something. *)
Section Variable_predicates.
  Variables _oak _tree : Entity -> Prop.
  Goal _oak a -> _tree a.
    not_proved. abduction; [ auto | ].
    match goal with |- forall x, _oak x -> _tree x => idtac end.
  Abort.
  Hypothesis borrowed_oak_tree : forall x, _oak x -> _tree x.
  Lemma in_section : _oak a /\ _puppy b -> _tree a /\ _animal b. Proof. entail. Qed.
End Variable_predicates.
Print Assumptions in_section. (* borrowed_puppy_animal *)

Goal forall _oak _tree : Entity -> Prop, _oak a -> _tree a.
  not_proved. intros. abduction; [ auto | ].
Abort.

Definition _rose (_ : Entity) := True.
Definition _shrub (_ : Entity) := False.
Goal _rose a -> _shrub a. not_proved. abduction; [ auto | ]. Abort.

Module Type Plants. Parameters _oak _tree : Entity -> Prop. End Plants.
Module Functor (P : Plants).
  Goal P._oak a -> P._tree a. not_proved. Abort.
  Module Alias := P.
  Goal Alias._oak a -> Alias._tree a. not_proved. Abort.
  Include P.
  Goal _oak a -> _tree a. not_proved. Abort.
End Functor.

Set Lacuna Knowledge "none".
Goal _puppy a -> _animal a. not_proved. Abort.
