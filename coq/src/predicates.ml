(* The predicates of a goal, each with its polarities. *)

open Names
open EConstr

(* A predicate is known where the goal may assume it, and wanted where the goal may have to prove it. *)
type t = { term : constr; ident : string; typ : types; known : bool; wanted : bool }

let prefix = "borrowed_"

let name_of sigma term =
  match kind sigma term with
  | Constr.Var id -> Some (Id.to_string id)
  | Constr.Const (c, _) -> Some (Label.to_string (Constant.label c))
  | _ -> None

let ends_in_prop env sigma typ =
  match kind sigma (snd (Reductionops.splay_prod env sigma typ)) with
  | Constr.Sort sort -> Sorts.is_prop (ESorts.kind sigma sort)
  | _ -> false

let note env sigma (known, wanted) found term =
  let same p = eq_constr_nounivs sigma p.term term in
  match name_of sigma term with
  | None -> found
  | Some _ when List.exists same found ->
    List.map (fun p -> if same p then { p with known = p.known || known; wanted = p.wanted || wanted } else p) found
  | Some ident ->
    let typ = Retyping.get_type_of env sigma term in
    if ends_in_prop env sigma typ then { term; ident; typ; known; wanted } :: found else found

let rec collect env sigma ((known, wanted) as polarity) found formula =
  let along = collect env sigma polarity
  and against = collect env sigma (wanted, known)
  and both_ways = collect env sigma (true, true) in
  let head, args = decompose_app sigma formula in
  let is name = isRefX sigma (Coqlib.lib_ref ("core." ^ name ^ ".type")) head in
  match kind sigma head with
  | Constr.Prod (_, condition, body) -> along (against found condition) body
  | Constr.Lambda (_, _, body) | Constr.Cast (body, _, _) -> List.fold_left both_ways (along found body) args
  | Constr.LetIn (_, value, _, body) -> along found (applist (Vars.subst1 value body, args))
  | _ when is "not" -> List.fold_left against found args
  | _ when is "and" || is "or" || is "ex" -> List.fold_left along found args
  | _ when is "iff" -> List.fold_left both_ways found args
  | Constr.Var _ | Constr.Const _ -> List.fold_left both_ways (note env sigma polarity found head) args
  | _ -> EConstr.fold sigma both_ways found formula

(* What was borrowed is left out, since two axioms in a row could pass through two senses of a word. *)
let of_goal env sigma conclusion =
  let hypothesis declaration found =
    let open Context.Named.Declaration in
    if CString.is_prefix prefix (Id.to_string (get_id declaration)) then found
    else collect env sigma (true, false) found (get_type declaration)
  in
  let found = List.fold_right hypothesis (named_context env) [] in
  List.rev (collect env sigma (false, true) found conclusion)
