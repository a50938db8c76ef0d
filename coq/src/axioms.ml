(* Axioms that are declared in the middle of a proof.

   At Qed, Coq goes back to the state in which the proof began, and would lose them. So a proof that has borrowed any
   ends with a Qed of ours. That does what Coq's does, but first declares again the axioms that the proof uses. *)

open Names

let borrowed : (Constant.t * Constr.types) list ref = Summary.ref ~name:"lacuna-axioms" []

let declare name statement =
  Declare.declare_constant ~name ~kind:Decls.(IsAssumption Logical)
    (Declare.ParameterEntry (Declare.parameter_entry statement))

(* The constant of that name and statement, which is declared if there is none. *)
let rec find_or_declare name statement =
  match Nametab.locate (Libnames.qualid_of_ident name) with
  | GlobRef.ConstRef c
    when (not (Global.is_polymorphic (GlobRef.ConstRef c)))
         && Constr.equal (Global.lookup_constant c).Declarations.const_type statement -> c
  | _ -> find_or_declare (Nameops.increment_subscript name) statement
  | exception Not_found ->
    if Flags.async_proofs_is_worker () then
      raise (Server.Broken "a worker process cannot declare an axiom. Use -async-proofs off, and no par: selector");
    declare name statement

let borrow name statement =
  let c = find_or_declare name statement in
  borrowed := (c, statement) :: !borrowed;
  c

(* The parser has no other way to see the open proof. *)
let open_proof () = (Vernacstate.Declare.get_pstate () [@ocaml.warning "-3"])

(* Coq's own Qed says what is wrong with any other proof. *)
let is_complete lemma =
  let proof = Declare.Proof.get lemma in
  Proof.is_done proof && List.for_all (Evarutil.is_ground_term (Proof.data proof).Proof.sigma) (Proof.partial_proof proof)

let need_keeping () = !borrowed <> [] && Option.cata is_complete false (open_proof ())

let rec constants found term =
  match Constr.kind term with Constr.Const (c, _) -> Cset.add c found | _ -> Constr.fold constants found term

let rec without_dead_steps term =
  let term = Constr.map without_dead_steps term in
  match Constr.kind term with
  | Constr.LetIn (_, _, _, body) when Vars.noccurn 1 body -> Vars.lift (-1) body
  | Constr.App (f, args) -> (
    match Constr.kind f with
    | Constr.Lambda (_, _, body) when Vars.noccurn 1 body -> Constr.mkApp (Vars.lift (-1) body, CArray.tl args)
    | _ -> term)
  | _ -> term

(* A search such as firstorder leaves in the proof instances of axioms that it tried and did not need. *)
let prune proof =
  let axioms = List.fold_left (fun set (c, _) -> Cset.add c set) Cset.empty !borrowed in
  let count term = Cset.cardinal (Cset.inter axioms (constants Cset.empty term)) in
  let prune_goal sigma (_, goal, _) =
    let term = EConstr.to_constr ~abort_on_undefined_evars:false sigma goal in
    let pruned = without_dead_steps term in
    match Constr.kind (EConstr.Unsafe.to_constr goal) with
    | Constr.Evar (evar, _) when count pruned < count term ->
      Evd.add sigma evar { (Evd.find sigma evar) with Evd.evar_body = Evd.Evar_defined (EConstr.of_constr pruned) }
    | _ -> sigma
  in
  let goals = Proofview.initial_goals (Proof.data proof).Proof.entry in
  let prune_all sigma = Proofview.Unsafe.tclEVARS (List.fold_left prune_goal sigma goals) in
  Util.pi1 (Proof.run_tactic Environ.empty_env Proofview.(tclBIND tclEVARMAP prune_all) proof)

type finished = { proof : Proof.t; closed : Declare.Proof.proof_object; axioms : (Constant.t * Constr.types) list }

(* This runs in the parser, before Coq goes back and with no global environment to read. [save] runs after. *)
let finish opaque =
  let proof = Declare.Proof.map ~f:prune (Option.get (open_proof ())) in
  let closed = Declare.Proof.close_proof ~opaque ~keep_body_ucst_separate:false proof in
  { proof = Declare.Proof.get proof; closed; axioms = List.rev !borrowed }

(* Those in the lemmas that [abstract] made count too. *)
let constants_of proof =
  let sigma = (Proof.data proof).Proof.sigma in
  let lemmas = (Evd.eval_side_effects sigma).Evd.seff_private in
  let add found term =
    let body = (EConstr.to_constr sigma term, Univ.ContextSet.empty) in
    constants found (fst (Safe_typing.inline_private_constants (Global.env ()) (body, lemmas)))
  in
  List.fold_left add Cset.empty (Proof.partial_proof proof)

let save ~lemma ~pm { proof; closed; axioms } idopt =
  if not (Id.equal (Declare.Proof.get_name lemma) (Proof.data proof).Proof.name) then
    CErrors.user_err Pp.(str "An earlier proof that borrows axioms had not been run yet. Run this proof again.");
  let used = constants_of proof in
  let keep (c, statement) =
    if Cset.mem c used && not (Environ.mem_constant c (Global.env ())) then
      ignore (declare (Label.to_id (Constant.label c)) statement)
  in
  List.iter keep axioms;
  fst (Declare.Proof.save_lemma_proved_delayed ~pm ~proof:closed ~idopt)
