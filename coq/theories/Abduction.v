(** The tactics [abduction] and [entail], which borrow axioms about words from Lacuna. *)

Declare ML Module "coq-lacuna.plugin".

(** A search for formulas about events, where [firstorder] is slow and cannot use an equation such as [Subj e = x]. *)
Module Search.

  Inductive Derived (P : Prop) : Prop := derived.

  Ltac take_apart :=
    repeat lazymatch goal with
      | |- forall _, _ => intro
      | |- ~ _ => intro
      | H : True |- _ => clear H
      | H : _ /\ _ |- _ => destruct H
      | H : _ <-> _ |- _ => destruct H
      | H : exists _, _ |- _ => destruct H
      | H : _ \/ _ |- _ => lacuna_step; destruct H
      end;
    try subst.

  Ltac choose x :=
    let T := type of x in
    multimatch goal with y : T |- _ => unify x y end.

  (** Unification knows no equations, so an unknown under a function is tried as each individual in turn. *)
  Ltac choose_unknowns :=
    tryif (match goal with
           | |- _ (_ ?x) => is_evar x
           | |- _ (_ ?x) _ => is_evar x
           end)
    then ((multimatch goal with
           | |- _ (_ ?x) => is_evar x; choose x
           | |- _ (_ ?x) _ => is_evar x; choose x
           end); choose_unknowns)
    else idtac.

  Ltac by_fact :=
    lazymatch goal with
    | |- ?G =>
      tryif has_evar G
      then lazymatch G with
           | ?a = ?b => unify a b; reflexivity
           | _ => multimatch goal with H : ?A |- _ => unify A G; exact H end
           end
      else first [ assumption | congruence ]
    end.

  (** Whether a rule concludes what cannot be reached by working back from a goal. *)
  Ltac builds rule :=
    lazymatch rule with
    | context [ex _] => idtac
    | context [_ \/ _] => idtac
    | context [_ /\ _] => idtac
    | context [_ <-> _] => idtac
    | context [_ = _] => idtac
    end.

  (** [depth] bounds the rules that are used one inside another. A goal with no unknowns is proved only once. *)
  Ltac prove depth :=
    lacuna_step;
    lazymatch goal with |- ?G => tryif has_evar G then by_form depth else (once (by_form depth)) end
  with by_form depth :=
    lazymatch goal with
    | |- True => exact I
    | |- _ /\ _ => split; prove depth
    | |- _ <-> _ => split; prove depth
    | |- _ \/ _ => (left + right); prove depth
    | |- exists _, _ => eexists; prove depth
    | |- forall _, _ => search depth
    | |- ~ _ => search depth
    | |- _ => (choose_unknowns; by_fact) + by_rule depth
    end
  with by_rule depth :=
    lazymatch depth with
    | S ?less =>
      multimatch goal with
      | H : forall _, _ |- _ => eapply H
      | H : ~ _ |- False => apply H
      end; prove less
    end
  with derive rule depth :=
    lazymatch type of rule with
    | ?A -> ?B => let H := fresh in assert (H : A); [ prove depth | derive (rule H) depth ]
    | forall _ : ?T, _ => let x := open_constr:(_ : T) in derive (rule x) depth
    | ?C =>
      builds C;
      tryif has_evar C then fail else
      lazymatch goal with
      | _ : Derived C |- _ => fail
      | _ => pose proof (derived C); pose proof rule
      end
    end
  with saturate rounds depth :=
    take_apart;
    try lazymatch constr:((rounds, depth)) with
      | (S ?fewer, S ?less) =>
        once (match reverse goal with H : forall x : ?T, @?R x |- _ => builds R; derive H less end);
        saturate fewer depth
      end
  with search depth :=
    saturate 8 depth;
    (prove depth + lazymatch goal with |- False => fail | _ => exfalso; prove depth end).

  Ltac directly := unshelve (search 3); assumption.

  Ltac by_firstorder := take_apart; firstorder (lacuna_step; congruence).

End Search.

(** Solves the goal or fails. It borrows only if it finds no proof otherwise, and only what the proof needs. *)
Ltac entail :=
  repeat lazymatch goal with
    | |- forall _, _ => intro
    | |- _ /\ _ => split
    | |- _ <-> _ => split
    end;
  lacuna_solve [ Search.directly | Search.by_firstorder ].
