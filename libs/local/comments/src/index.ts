export { CommentsModule } from './comments.module';
export { commentsOn, insertComments, type NewComment } from './threads';
