;;; ot-mode.el --- Optimality Theory grammars -*- lexical-binding: t; coding: utf-8 -*-
;; Written by `otdsl editor emacs'.

(defvar eglot-server-programs)

(defvar ot-mode-syntax-table
  (let ((table (make-syntax-table)))
    (modify-syntax-entry ?/ ". 12" table)
    (modify-syntax-entry ?\n ">" table)
    (dolist (sign '(?\[ ?\] ?+ ?< ?> ?= ?|)) (modify-syntax-entry sign "." table))
    table))

(defvar ot-font-lock-keywords
  `(("\\_<\\(?:constraint\\|schema\\|aka\\)[ \t]+\\([^ \t\n:=]+\\)" 1 font-lock-function-name-face)
    ("/[^/\n]*/\\|\\[[^][\n]*\\]" . font-lock-constant-face)
    (,(regexp-opt '($NOUNS) 'symbols) . font-lock-type-face)
    (,(regexp-opt '($KEYWORDS) 'symbols) . font-lock-keyword-face)))

(define-derived-mode ot-mode prog-mode "OT"
  "Major mode for the grammars of otdsl.  With Eglot, it starts the language server."
  (setq-local comment-start "// "
              indent-tabs-mode nil
              font-lock-defaults '(ot-font-lock-keywords))
  (when (and buffer-file-name (fboundp 'eglot-ensure))
    (eglot-ensure)))

(add-to-list 'auto-mode-alist '("\\.ot\\'" . ot-mode))
(with-eval-after-load 'eglot
  (add-to-list 'eglot-server-programs '(ot-mode $WORDS)))

(provide 'ot-mode)
