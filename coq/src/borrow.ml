(* The two ways to borrow: all that Lacuna offers, as hypotheses, or just what a search needs. *)

open Names
open EConstr
open Loan
open Proofview.Notations

(* A fault of the installation passes through [try] and [first], where it would look like a goal that is too hard. *)
let on_goal f =
  Proofview.Goal.enter @@ fun goal ->
  try f (Proofview.Goal.env goal) (Proofview.Goal.sigma goal) (Proofview.Goal.concl goal)
  with Server.Broken message -> Tacticals.tclFAILn 1000 (Pp.strbrk ("Lacuna: " ^ message))

let fail message = Tacticals.tclFAIL (Pp.strbrk message)

let axiom sigma loan =
  let c = Axioms.borrow loan.name (to_constr sigma loan.statement) in
  Flags.if_verbose Feedback.msg_info Pp.(Label.print (Constant.label c) ++ str ": " ++ str loan.remark);
  mkConst c

(* Emitting no effects is how a tactic gets to see the axioms just declared. *)
let refine step = Proofview.tclEFFECTS Evd.empty_side_effects <*> Refine.refine ~typecheck:false step

let assume env loan =
  let name = Namegen.next_ident_away loan.name (Environ.ids_of_named_context_val (Environ.named_context_val env)) in
  push_named (Context.Named.Declaration.LocalAssum (Context.annotR name, loan.statement)) env

(* The axioms are put for the hypotheses of the new goal, so its proof mentions only those that it uses. *)
let abduction =
  on_goal @@ fun env sigma conclusion ->
  match for_goal env sigma conclusion with
  | [] -> fail "abduction found no axiom to add"
  | loans ->
    let axioms = List.map (fun loan -> if may_be_axiom env sigma loan then Some (axiom sigma loan) else None) loans in
    refine @@ fun sigma ->
    let sigma, goal = Evarutil.new_evar ~principal:true (List.fold_left assume env loans) sigma conclusion in
    let justify sigma loan = function Some axiom -> (sigma, axiom) | None -> Evarutil.new_evar env sigma loan.statement in
    let sigma, proofs = CList.fold_left2_map justify sigma loans axioms in
    let goal, instance = destEvar sigma goal in
    (sigma, mkEvar (goal, List.rev_append proofs (CList.skipn (List.length loans) instance)))

let without loan = List.filter (( != ) loan)

(* [proof] takes a proof of each of [loans]. *)
type found = { sigma : Evd.evar_map; proof : constr; loans : Loan.t list }

(* The axioms that the proof uses in a row: what one concludes is the condition of the next. *)
let chained env { sigma; proof; loans } =
  let marked = applist (proof, List.mapi (fun i _ -> mkMeta i) loans) in
  let rec collect outer found term =
    let head, args = decompose_app sigma term in
    match kind sigma head with
    | Constr.Meta i ->
      let loan = List.nth loans i in
      let links = List.concat_map (fun next -> if leads_to sigma loan next then [ loan; next ] else []) outer in
      List.fold_left (collect (loan :: outer)) (CList.unionq links found) args
    | _ -> EConstr.fold sigma (collect outer) found term
  in
  collect [] [] (Reductionops.clos_norm_flags CClosure.betaiotazeta env sigma marked)

(* After so many sets of axioms that prove too much, a goal is given up. *)
let most_refused = 16

(* A proof from axioms that are all needed, that form no chain, and that leave the hypotheses consistent. *)
let search searches env sigma conclusion loans =
  let prove conclusion loans =
    let statement = List.fold_right (fun loan rest -> mkArrowR loan.statement rest) loans conclusion in
    Steps.prove searches env sigma statement |> Option.map (fun (sigma, proof) -> { sigma; proof; loans })
  in
  let shrink found loan =
    if List.length found.loans = 1 then found else Option.default found (prove conclusion (without loan found.loans))
  in
  let falsity = mkRef (Coqlib.lib_ref "core.False.type", EInstance.empty) in
  let suspects found =
    match chained env found with
    | [] when (not (eq_constr sigma conclusion falsity)) && Option.has_some (prove falsity found.loans) -> found.loans
    | chain -> chain
  in
  let refused = ref 0 in
  let rec attempt loans =
    if CList.is_empty loans || !refused >= most_refused then None
    else
      Option.bind (prove conclusion loans) @@ fun found ->
      let found = List.fold_left shrink found (List.rev loans) in
      match suspects found with
      | [] -> Some found
      | suspects ->
        incr refused;
        List.find_map (fun loan -> attempt (without loan loans)) (List.rev suspects)
  in
  match prove conclusion [] with Some _ as found -> found | None -> attempt (loans ())

let ask_for_hypotheses env sigma loans =
  let hypothesis loan = Pp.(fnl () ++ Id.print loan.name ++ str " : " ++ Printer.pr_leconstr_env env sigma loan.statement) in
  Tacticals.tclFAIL
    Pp.(strbrk "an axiom can be borrowed only between parameters. Add as a hypothesis:" ++ prlist hypothesis loans)

let solve searches =
  on_goal @@ fun env sigma conclusion ->
  match search searches env sigma conclusion (fun () -> for_goal env sigma conclusion) with
  | None -> fail "entail found no proof"
  | Some { sigma; proof; loans } -> (
    match List.filter (fun loan -> not (may_be_axiom env sigma loan)) loans with
    | [] ->
      let proof = applist (proof, List.map (axiom sigma) loans) in
      Proofview.Unsafe.tclEVARS sigma <*> refine (fun sigma -> (sigma, proof))
    | unsound -> ask_for_hypotheses env sigma unsound)
