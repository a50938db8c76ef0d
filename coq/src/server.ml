(* The lacuna process, which is started when first needed and ends when Coq closes its input.
   internal/coq/tactic.go describes what the two say to each other. *)

(* The process or its settings are at fault, not the goal. *)
exception Broken of string

let option name = Goptions.declare_string_option_and_ref ~depr:false ~key:[ "Lacuna"; name ] ~value:""
let knowledge = option "Knowledge"
let threshold = option "Threshold"

let program () = match Sys.getenv_opt "LACUNA_PROGRAM" with None | Some "" -> "lacuna" | Some path -> path

let broken what =
  raise
    (Broken
       (Printf.sprintf
          "\"%s tactic\" %s. Install the lacuna that came with this plugin (go install ./cmd/lacuna), and put it on \
           the PATH or its path in LACUNA_PROGRAM"
          (program ()) what))

let running = ref None

let connect () =
  match !running with
  | Some process -> process
  | None -> (
    match Unix.open_process_args (program ()) [| program (); "tactic" |] with
    | process -> running := Some process; process
    | exception Unix.Unix_error (error, _, _) -> broken ("cannot be started: " ^ Unix.error_message error))

(* The next request starts another process. *)
let abandon ((_, requests) as process) what =
  running := None;
  close_out_noerr requests;
  (try
     Unix.kill (Unix.process_pid process) Sys.sigkill;
     ignore (Unix.close_process process)
   with Unix.Unix_error _ | Sys_error _ -> ());
  broken what

(* Otherwise a write to a dead process would kill Coq. *)
let without_sigpipe f =
  if Sys.win32 then f ()
  else
    let before = Sys.signal Sys.sigpipe Sys.Signal_ignore in
    Fun.protect f ~finally:(fun () -> Sys.set_signal Sys.sigpipe before)

let quote text =
  let escape c = if c < ' ' || c = '"' || c = '\\' then Printf.sprintf "\\u%04x" (Char.code c) else String.make 1 c in
  "\"" ^ String.concat "" (List.map escape (List.of_seq (String.to_seq text))) ^ "\""

type predicate = { name : string; type_number : int; known : bool; wanted : bool }

(* [source] and [target] count the predicates of the request from 0. *)
type axiom = { source : int; target : int; excludes : bool; remark : string }

let request id predicates =
  let predicate p =
    Printf.sprintf {|{"name":%s,"type":%d,"known":%b,"wanted":%b}|} (quote p.name) p.type_number p.known p.wanted
  in
  Printf.sprintf {|{"id":%d,"knowledge":%s,"threshold":%s,"predicates":[%s]}|} id (quote (knowledge ()))
    (quote (threshold ()))
    (String.concat "," (List.map predicate predicates))

let rec reply replies id count =
  let index text = match int_of_string text with i when 0 <= i && i < count -> i | _ -> failwith "index" in
  match String.split_on_char '\t' (input_line replies) with
  | earlier :: _ when int_of_string earlier < id -> reply replies id count
  | [ _; "end" ] -> []
  | [ _; "error"; message ] -> raise (Broken message)
  | [ _; "axiom"; source; target; excludes; remark ] ->
    let axiom = { source = index source; target = index target; excludes = excludes = "true"; remark } in
    axiom :: reply replies id count
  | _ -> failwith "line"

let requests_made = ref 0

let ask predicates =
  let ((replies, requests) as process) = connect () in
  incr requests_made;
  without_sigpipe @@ fun () ->
  try
    output_string requests (request !requests_made predicates ^ "\n");
    flush requests;
    reply replies !requests_made (List.length predicates)
  with
  | End_of_file | Sys_error _ -> abandon process "ended without an answer"
  | Failure _ -> abandon process "gave an answer that this plugin cannot read"
