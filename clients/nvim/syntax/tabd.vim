" Snapshots, and the output of runs.
if exists('b:current_syntax')
  finish
endif

syntax match tabdId /\[\d\+\]/ nextgroup=tabdRole skipwhite
syntax match tabdRole /[a-z]\+/ contained
syntax region tabdText start=/"/ skip=/\\./ end=/"/ oneline
syntax match tabdNote /^\%((.*)\|note: .*\|hint: .*\)$/
syntax match tabdProblem /^\%(! \|FAILED \).*/

highlight default link tabdId Number
highlight default link tabdRole Type
highlight default link tabdText String
highlight default link tabdNote Comment
highlight default link tabdProblem DiagnosticError

let b:current_syntax = 'tabd'
